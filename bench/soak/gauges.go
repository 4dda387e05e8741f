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

// gauges are what the server holds: its own counts from /metrics, and its processes.
type gauges struct {
	goroutines, descriptors, processes, inFlight, collections int64
	heap                                                      int64 // the collector's goal, which follows the live heap
}

func (g gauges) String() string {
	return fmt.Sprintf("%d goroutines, %d descriptors, a heap goal of %.1f MiB", g.goroutines, g.descriptors, float64(g.heap)/(1<<20))
}

// leftOver returns an error that names all that a server at rest should have given up.
func (g gauges) leftOver(fresh gauges) error {
	var faults []error
	limit := func(what string, count, most int64) {
		if count > most {
			faults = append(faults, fmt.Errorf("%s are left over: there are %d", what, count))
		}
	}
	limit("goroutines", g.goroutines, fresh.goroutines+goroutineSlack)
	limit("descriptors", g.descriptors, fresh.descriptors+descriptorSlack)
	limit("processes", g.processes, 0)
	limit("calls", g.inFlight, 0)
	return errors.Join(faults...)
}

// readMetrics returns all the gauges but the processes.
func (s *soak) readMetrics(ctx context.Context) (g gauges, err error) {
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
	g.goroutines = gauge("go_goroutines")
	g.inFlight = gauge("mcp_tool_calls_in_flight")
	g.heap = gauge("go_memstats_next_gc_bytes")
	g.collections = gauge("go_gc_duration_seconds_count")
	if runtime.GOOS == "linux" { // the server counts them nowhere else
		g.descriptors = gauge("process_open_fds")
	}
	return g, err
}

// settle waits until the server holds no more than it did when fresh.
func (s *soak) settle(ctx context.Context, fresh gauges) (gauges, error) {
	s.host.Config.SetKeepAlivesEnabled(false) // empties the server's pool of idle connections
	defer s.host.Config.SetKeepAlivesEnabled(true)
	for deadline := time.Now().Add(s.settling); ; time.Sleep(20 * time.Millisecond) {
		g, err := s.readMetrics(ctx)
		if err == nil && runtime.GOOS == "linux" { // they can be counted nowhere else
			var children int
			children, err = s.server.Children()
			g.processes = int64(children)
		}
		if err != nil {
			return g, err
		}
		if err := g.leftOver(fresh); err == nil || time.Now().After(deadline) {
			return g, err
		}
	}
}

// measureHeap returns the heap goal once held replies fill their room and the garbage is collected.
func (s *soak) measureHeap(ctx context.Context) (int64, error) {
	c, err := s.connect(ctx)
	if err != nil {
		return 0, err
	}
	defer c.close()
	fetchHuge := func(times int) (gauges, error) {
		for range times {
			if _, _, err := c.send(ctx, c.newCall(readTool, huge)); err != nil {
				return gauges{}, err
			}
		}
		return s.readMetrics(ctx)
	}

	// Held replies weigh the same at each measuring once they fill their room.
	enoughToFill := s.memory / 4 / (hugeTokens * len(`"token-1-1.",`))
	filled, err := fetchHuge(enoughToFill)

	// Nothing outside the server can start a collection, so large calls do. It takes two to empty a sync.Pool.
	g := filled
	for deadline := time.Now().Add(patience); err == nil && g.collections < filled.collections+3; {
		if time.Now().After(deadline) {
			return 0, fmt.Errorf("no garbage is collected in %s", patience)
		}
		g, err = fetchHuge(5)
	}
	return g.heap, err
}
