package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
	"github.com/openapi2mcp/openapi2mcp/gen"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

//go:embed openapi.yaml
var document string

const (
	// callTimeout is the server's, and short so that stalls end often.
	callTimeout = time.Second
	// patience bounds each wait. It tells a hang from a slow machine.
	patience = time.Minute
	// maxMemory is the server's. A quarter of it is for held replies, which is little enough to fill before each measuring.
	maxMemory = 32 << 20
)

type plan struct {
	duration       time.Duration
	waves, clients int
}

// soak is a running server, with what surrounds it.
type soak struct {
	plan
	api    *faultyAPI
	host   *httptest.Server // of api
	origin string           // the server's
	server *process.Process
	tally  tally

	latestHeld atomic.Pointer[heldReply]
}

func (p plan) run(ctx context.Context, report func(line string)) error {
	if p.waves < 2 || p.clients < 1 {
		return errors.New("it takes a client and two waves to see growth")
	}
	folder, err := os.MkdirTemp("", "soak-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary, err := build(ctx, folder)
	if err != nil {
		return err
	}

	s := &soak{plan: p, api: &faultyAPI{}}
	s.host = httptest.NewServer(s.api)
	defer s.host.Close()
	server, address, err := process.Listen(ctx, func(port string) []string {
		return []string{
			binary, "--http", "127.0.0.1:" + port, "--base-url", s.host.URL,
			"--timeout", callTimeout.String(), "--rate-limit", "0", "--log", "off", "--max-memory", strconv.Itoa(maxMemory),
		}
	})
	if err != nil {
		return err
	}
	defer server.Stop()
	s.server = server
	s.origin = "http://" + address
	err = s.allWaves(ctx, report)
	return cmp.Or(ctx.Err(), crash(server), err)
}

func build(ctx context.Context, folder string) (binary string, err error) {
	built, err := openapi2mcp.Generate(ctx, openapi2mcp.Options{
		Document: parse.Options{Spec: "-", Stdin: strings.NewReader(document)},
		Output:   gen.Options{Out: filepath.Join(folder, "server"), Module: "example.com/soak"},
		Build:    true,
	})
	if err != nil {
		return "", err
	}
	return built.Output.Binary(), nil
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
	fresh, err := s.read(ctx)
	if err != nil {
		return err
	}
	report("at the start: " + fresh.String())
	var first gauges
	for wave := range s.waves {
		if err := s.wave(ctx, wave); err != nil {
			return err
		}
		rest, err := s.atRest(ctx, fresh)
		if err = cmp.Or(s.api.duplicate(), err); err != nil {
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
	if s.tally.echoed.Load() == 0 || s.api.writes.Load() == 0 {
		return errors.New("no reply or no write came through, so nothing was shown")
	}
	return s.showScriptsAndHeldReplies(ctx)
}

// showScriptsAndHeldReplies has a script's result held, read by its owner, and refused to another caller.
// On a busy machine, a short run may not have come to one of those by chance.
func (s *soak) showScriptsAndHeldReplies(ctx context.Context) error {
	owner, err := s.connect(ctx, -2)
	if err != nil {
		return err
	}
	defer owner.transport.Client.CloseIdleConnections()
	other, err := s.connect(ctx, -3)
	if err != nil {
		return err
	}
	defer other.transport.Client.CloseIdleConnections()
	_, err = s.poll(ctx, "scripts fail, or no reply is held", func(gauges) (bool, error) {
		k := owner.newCall("soak_read", huge)
		k.ending = returns
		err := errors.Join(owner.wait(ctx, k), owner.readOwnHeld(ctx, k), other.readLatestHeld(ctx, k))
		return owner.ownHeld != nil && s.tally.heldRead.Load() > 0, err
	})
	return err
}

func (s *soak) wave(ctx context.Context, wave int) error {
	until := time.Now().Add(s.duration / time.Duration(s.waves))
	group, ctx := errgroup.WithContext(ctx)
	for i := range s.clients {
		group.Go(func() error { return s.newCaller(wave*s.clients+i).run(ctx, until) })
	}
	return group.Wait()
}
