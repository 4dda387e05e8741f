package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// What a server at rest may hold beyond its baseline. A leak of one in a thousand calls soon passes it.
const (
	goroutineSlack  = 8
	descriptorSlack = 4
	heapSlack       = 4 << 20
)

// gauges are the server's own counts, from /metrics.
type gauges struct {
	goroutines, descriptors, inFlight, collections int64
	heap                                           int64 // the collector's goal, which follows the live heap
}

func (g gauges) String() string {
	return fmt.Sprintf("%d goroutines, %d descriptors, a heap goal of %.1f MiB", g.goroutines, g.descriptors, float64(g.heap)/(1<<20))
}

func (s *soak) read(ctx context.Context) (g gauges, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.origin+"/metrics", nil)
	if err != nil {
		return g, err
	}
	request.Close = true
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return g, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	gauge := func(name string) int64 {
		_, rest, _ := strings.Cut("\n"+string(text), "\n"+name+" ")
		line, _, _ := strings.Cut(rest, "\n")
		value, fault := strconv.ParseFloat(line, 64)
		if fault != nil {
			err = errors.Join(err, fmt.Errorf("/metrics has no %s", name))
		}
		return int64(value)
	}
	g.goroutines, g.inFlight = gauge("go_goroutines"), gauge("mcp_tool_calls_in_flight")
	g.heap, g.collections = gauge("go_memstats_next_gc_bytes"), gauge("go_gc_duration_seconds_count")
	if runtime.GOOS == "linux" { // the server counts them nowhere else
		g.descriptors = gauge("process_open_fds")
	}
	return g, err
}

// children counts the processes of scripts, where that can be done.
func (s *soak) children() (int, error) {
	if runtime.GOOS != "linux" {
		return 0, nil
	}
	return s.server.Children()
}

// atRest waits until the server holds no more than it did when fresh, and has collected its garbage.
func (s *soak) atRest(ctx context.Context, fresh gauges) (gauges, error) {
	s.host.Config.SetKeepAlivesEnabled(false) // empties the server's pool of idle connections
	defer s.host.Config.SetKeepAlivesEnabled(true)
	quiet, err := s.poll(ctx, "goroutines, descriptors, processes or calls are left over", func(g gauges) (bool, error) {
		time.Sleep(20 * time.Millisecond)
		children, err := s.children()
		idle := g.inFlight == 0 && children == 0
		return idle && g.goroutines <= fresh.goroutines+goroutineSlack && g.descriptors <= fresh.descriptors+descriptorSlack, err
	})
	if err != nil {
		return quiet, err
	}

	c, err := s.connect(ctx, -1)
	if err != nil {
		return quiet, err
	}
	defer c.transport.Client.CloseIdleConnections()

	// Held replies weigh the same at each measuring once they fill their room.
	const enoughToFill = maxMemory / 4 / (hugeTokens * len(`"token--1-1.",`))
	for range enoughToFill {
		if _, err := c.send(ctx, c.newCall("soak_read", huge)); err != nil {
			return quiet, err
		}
	}
	filled, err := s.read(ctx)
	if err != nil {
		return quiet, err
	}

	// Nothing outside the server can start a collection, so large calls do. It takes two to empty a sync.Pool.
	collected, err := s.poll(ctx, "sound calls fail, or no garbage is collected", func(g gauges) (bool, error) {
		echoed, err := c.send(ctx, c.newCall("soak_read", huge))
		return echoed && g.collections >= filled.collections+4, err
	})
	quiet.heap = collected.heap
	return quiet, err
}

func (s *soak) poll(ctx context.Context, complaint string, reached func(gauges) (bool, error)) (g gauges, err error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if g, err = s.read(ctx); err != nil {
			return g, err
		}
		if done, err := reached(g); done || err != nil {
			return g, err
		}
	}
	return g, fmt.Errorf("%s after %s at rest: %s, %d calls in flight", complaint, patience, g, g.inFlight)
}
