package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
)

// patience bounds each wait. It tells a hang from a slow machine.
const patience = time.Minute

type plan struct {
	duration       time.Duration
	waves, clients int
	// timeout is the server's for a call.
	timeout time.Duration
	// memory is the server's. A quarter of it is for held replies, and is filled before each measuring.
	memory int
	// settling is how long the server may take after a wave to give up what it holds.
	settling time.Duration
}

// soak is a running server, with what surrounds it.
type soak struct {
	plan
	api    *faultyAPI
	host   *httptest.Server // of api
	origin string           // the server's
	server *process.Process
	tally  tally

	callers    atomic.Int64              // that have connected
	latestHeld atomic.Pointer[heldReply] // of any caller
}

// run soaks the server that a command starts.
func (p plan) run(ctx context.Context, command []string, report func(line string)) error {
	s := &soak{plan: p, api: &faultyAPI{}}
	s.host = httptest.NewServer(s.api)
	defer s.host.Close()
	server, address, err := process.Listen(ctx, func(port string) []string {
		return append(slices.Clip(command), "--http", "127.0.0.1:"+port, "--base-url", s.host.URL,
			"--timeout", p.timeout.String(), "--rate-limit", "0", "--log", "off", "--max-memory", strconv.Itoa(p.memory))
	})
	if err != nil {
		return err
	}
	defer server.Stop()
	s.server = server
	s.origin = "http://" + address
	err = s.allWaves(ctx, report)
	for _, line := range s.tally.failureLines() {
		report(line)
	}
	return cmp.Or(ctx.Err(), crash(server), err)
}

// crash also finds a panic that the server survived.
func crash(server *process.Process) error {
	log, err := server.Log()
	if at := strings.Index(log, "panic"); at >= 0 {
		return fmt.Errorf("the server panicked: %.2000s", log[at:])
	}
	if server.Exited() {
		return server.Explain(errors.New("the server ended"))
	}
	return err
}

func (s *soak) allWaves(ctx context.Context, report func(line string)) error {
	fresh, err := s.readMetrics(ctx)
	if err != nil {
		return err
	}
	report("at the start: " + fresh.String())
	if err := errors.Join(s.tryEachOnce(ctx), s.api.duplicate()); err != nil {
		return err
	}
	var first gauges
	for wave := range s.waves {
		if err := s.wave(ctx); err != nil {
			return err
		}
		rest, err := s.settle(ctx, fresh)
		if err = cmp.Or(s.api.duplicate(), err); err != nil {
			return err
		}
		if rest.heap, err = s.measureHeap(ctx); err != nil {
			return err
		}
		report(fmt.Sprintf("after wave %d: %s; so far %s", wave+1, rest, &s.tally))
		if wave == 0 {
			first = rest // it has paid for all that is prepared once
		}
		if rest.heap > first.heap+heapSlack {
			return fmt.Errorf("memory grows: after the first wave %s, and now %s", first, rest)
		}
	}
	return errors.Join(s.tryEachOnce(ctx), s.api.duplicate())
}

func (s *soak) wave(ctx context.Context) error {
	until := time.Now().Add(s.duration / time.Duration(s.waves))
	group, ctx := errgroup.WithContext(ctx)
	for range s.clients {
		group.Go(func() error {
			c, err := s.connect(ctx)
			if err != nil {
				return err
			}
			defer c.close()
			return c.callUntil(ctx, until)
		})
	}
	return group.Wait()
}
