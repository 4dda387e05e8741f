package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// mostCalls bounds one caller's wave, beside the clock.
const mostCalls = 100_000

// caller is one client. All of them use the same request ids, and only tokens tell their calls apart.
type caller struct {
	*soak
	number, calls int
	random        *rand.Rand
	transport     *rpc.HTTP
	client        *rpc.Client
	ownHeld       *heldReply
}

// connect returns a new caller that is ready for calls. It must be closed.
func (s *soak) connect(ctx context.Context) (*caller, error) {
	number := int(s.callers.Add(1))
	transport := &rpc.HTTP{
		Client: &http.Client{Transport: &http.Transport{}, Timeout: patience},
		URL:    s.origin + "/mcp",
		User:   fmt.Sprint("caller-", number),
	}
	client, err := rpc.Connect(ctx, transport)
	return &caller{soak: s, number: number, random: rand.New(rand.NewPCG(uint64(number), 0)), transport: transport, client: client}, err
}

func (c *caller) close() { c.transport.Client.CloseIdleConnections() }

// callUntil makes calls until a time, and at least one.
func (c *caller) callUntil(ctx context.Context, until time.Time) error {
	manners := slices.Repeat([]func(context.Context, call) error{c.wait}, 7)
	manners = append(manners, c.cancel, c.vanish, c.vanishEarly, c.readOwnHeld, c.readLatestHeld)
	for {
		k := c.newCall(draw(c.random, []string{readTool, writeTool}), draw(c.random, faults()))
		manner := draw(c.random, manners)
		if c.random.IntN(scriptOdds) == 0 {
			k.ending = draw(c.random, endings())
		}
		if k.ending == queuesAndAsks {
			manner = c.approve
		}
		if err := manner(ctx, k); err != nil || c.calls >= mostCalls || time.Now().After(until) {
			return err
		}
	}
}

func draw[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (c *caller) newCall(tool string, f fault) call {
	c.calls++
	return call{tool: tool, token: fmt.Sprintf("token-%d-%d.", c.number, c.calls), fault: f}
}

// send makes a call, and checks that its result holds nobody else's token.
func (c *caller) send(ctx context.Context, k call) (result rpc.Result, echoed bool, err error) {
	tool, arguments := k.request()
	if result, err = c.client.Call(ctx, tool, []byte(arguments)); err != nil {
		return result, false, fmt.Errorf("%+v: %w", k, err)
	}
	c.noteHeld(k, result)
	echoed, err = k.judge(result)
	if echoed && k.ending == queues {
		err = c.wantQueueSent(k)
	}
	return result, echoed, err
}

// wait is the caller who is well behaved.
func (c *caller) wait(ctx context.Context, k call) error {
	result, echoed, err := c.send(ctx, k)
	c.tally.count(k, result, echoed)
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
	_, _, err := c.send(ctx, k)
	notified.Wait()
	return errors.Join(onlyWrongAnswer(err), noticeErr)
}

// vanish drops the connection while it waits.
func (c *caller) vanish(ctx context.Context, k call) error {
	c.tally.vanished.Add(1)
	ctx, stop := context.WithTimeout(ctx, c.moment())
	defer stop()
	_, _, err := c.send(ctx, k)
	return onlyWrongAnswer(err)
}

// onlyWrongAnswer is for a caller who gave up: it is owed no answer, but must not get a wrong one.
func onlyWrongAnswer(err error) error {
	if errors.Is(err, errWrongCaller) || errors.Is(err, errNotSent) || errors.Is(err, rpc.ErrWrongID) {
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
