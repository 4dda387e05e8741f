package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// mostCalls bounds one caller's wave, beside the clock.
const mostCalls = 100_000

// tally counts how calls ended.
type tally struct {
	echoed, faulted, unlucky, cancelled, vanished atomic.Int64
	scripts, scriptsEchoed                        atomic.Int64
	heldRead, heldRefused                         atomic.Int64
}

func (t *tally) String() string {
	return fmt.Sprintf("%d echoed, %d met a fault, %d failed without one, %d cancelled, %d vanished; "+
		"%d of %d scripts echoed; %d held replies read by their owner, %d refused to another",
		t.echoed.Load(), t.faulted.Load(), t.unlucky.Load(), t.cancelled.Load(), t.vanished.Load(),
		t.scriptsEchoed.Load(), t.scripts.Load(), t.heldRead.Load(), t.heldRefused.Load())
}

// caller is one client. All of them use the same request ids, and only tokens tell their calls apart.
type caller struct {
	number, calls int
	random        *rand.Rand
	transport     *rpc.HTTP
	client        *rpc.Client
	tally         *tally
	ownHeld       *heldReply
	latestHeld    *atomic.Pointer[heldReply] // of any caller
}

func (s *soak) newCaller(number int) *caller {
	return &caller{
		number: number, random: rand.New(rand.NewPCG(uint64(number), 0)), tally: &s.tally, latestHeld: &s.latestHeld,
		transport: &rpc.HTTP{
			Client: &http.Client{Transport: &http.Transport{}, Timeout: patience},
			URL:    s.origin + "/mcp", User: fmt.Sprint("caller-", number),
		},
	}
}

// connect returns a caller that is ready for calls outside a wave.
func (s *soak) connect(ctx context.Context, number int) (c *caller, err error) {
	c = s.newCaller(number)
	c.client, err = rpc.Connect(ctx, c.transport)
	return c, err
}

// run makes calls until a time, and at least one.
func (c *caller) run(ctx context.Context, until time.Time) (err error) {
	defer c.transport.Client.CloseIdleConnections()
	c.client, err = rpc.Connect(ctx, c.transport)
	manners := append(slices.Repeat([]func(context.Context, call) error{c.wait}, 7), c.cancel, c.vanish, c.vanishEarly)
	manners = append(manners, c.readOwnHeld, c.readLatestHeld)
	for err == nil && c.calls < mostCalls && (c.calls == 0 || time.Now().Before(until)) {
		k := c.newCall(draw(c.random, []string{"soak_read", "soak_write"}), draw(c.random, faults()))
		if c.random.IntN(scriptOdds) == 0 {
			k.ending = draw(c.random, endings())
		}
		err = draw(c.random, manners)(ctx, k)
	}
	return err
}

func draw[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

type call struct {
	tool, token string
	fault       fault
	// ending, if set, has a script make the call.
	ending ending
}

// sound reports whether the call should bring its token back.
func (k call) sound() bool { return k.fault.sound() && (k.ending == "" || k.ending == returns) }

func (c *caller) newCall(tool string, f fault) call {
	c.calls++
	return call{tool: tool, token: fmt.Sprintf("token-%d-%d.", c.number, c.calls), fault: f}
}

// send makes a call, and checks that its result holds nobody else's token.
func (c *caller) send(ctx context.Context, k call) (echoed bool, err error) {
	arguments := fmt.Sprintf(`"token":%q,"fault":%q`, k.token, k.fault)
	if k.tool == "soak_write" {
		arguments += fmt.Sprintf(`,"Idempotency-Key":%q`, k.token)
	}
	tool := k.tool
	arguments = "{" + arguments + "}"
	if k.ending != "" {
		c.tally.scripts.Add(1)
		tool = "soak_run_write"
		arguments = inScript(k.tool, arguments, k.ending)
	}
	result, err := c.client.Call(ctx, tool, []byte(arguments))
	if err != nil {
		return false, fmt.Errorf("%+v: %w", k, err)
	}
	c.noteHeld(k, result)
	echoed, err = k.judge(result)
	if echoed && k.ending != "" {
		c.tally.scriptsEchoed.Add(1)
	}
	return echoed, err
}

// judge allows for a reply that broke off inside a token, as any may on a busy machine.
func (k call) judge(result rpc.Result) (echoed bool, err error) {
	others := strings.ReplaceAll(result.JSON, k.token, "")
	if stray := wholeToken.FindString(others); stray != "" {
		return false, fmt.Errorf("%+v: %w, with %s", k, errWrongCaller, stray)
	}
	echoed = k.sound() && !result.Failed() && !strings.Contains(others, "The reply broke off")
	if echoed && others == result.JSON {
		return false, fmt.Errorf("%+v: %w, or none: %.300s", k, errWrongCaller, result.Text())
	}
	return echoed, nil
}

var (
	wholeToken     = regexp.MustCompile(`token--?\d+-\d+\.`)
	errWrongCaller = errors.New("it got another caller's reply")
)

func (c *caller) wait(ctx context.Context, k call) error {
	echoed, err := c.send(ctx, k)
	switch {
	case echoed:
		c.tally.echoed.Add(1)
	case k.sound():
		c.tally.unlucky.Add(1) // a busy machine can make any call time out
	default:
		c.tally.faulted.Add(1)
	}
	return err
}

// moment is when a caller gives up: before, during or after its call.
func (c *caller) moment() time.Duration {
	return time.Duration(c.random.Int64N(int64(50 * time.Millisecond)))
}

// cancel asks the server to stop, and goes on listening.
func (c *caller) cancel(ctx context.Context, k call) error {
	c.tally.cancelled.Add(1)
	notice := fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, c.client.NextID())
	delay := c.moment()
	var notified sync.WaitGroup
	var noticeErr error
	notified.Go(func() {
		time.Sleep(delay)
		noticeErr = c.transport.Notify(ctx, notice)
	})
	_, err := c.send(ctx, k)
	notified.Wait()
	return errors.Join(onlyMixUp(err), noticeErr)
}

// vanish drops the connection while it waits.
func (c *caller) vanish(ctx context.Context, k call) error {
	c.tally.vanished.Add(1)
	ctx, stop := context.WithTimeout(ctx, c.moment())
	defer stop()
	_, err := c.send(ctx, k)
	return onlyMixUp(err)
}

// onlyMixUp is for a caller who gave up: it is owed no answer, but must not get another's.
func onlyMixUp(err error) error {
	if errors.Is(err, errWrongCaller) || errors.Is(err, rpc.ErrWrongID) {
		return err
	}
	return nil
}

// vanishEarly drops the connection in the middle of a request.
func (c *caller) vanishEarly(ctx context.Context, _ call) error {
	c.tally.vanished.Add(1)
	request, err := c.transport.NewRequest(ctx, `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{}}`)
	if err != nil {
		return err
	}
	var whole bytes.Buffer
	if err := request.Write(&whole); err != nil {
		return err
	}
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", request.URL.Host)
	if err != nil {
		return err
	}
	_, err = connection.Write(whole.Bytes()[:c.random.IntN(whole.Len())])
	return errors.Join(err, connection.Close())
}
