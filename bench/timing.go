package main

import (
	"cmp"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
)

// cost is what some calls have cost a server.
type cost struct {
	cpu       float64 // microseconds per call
	perSecond float64
	peak      int64
}

// timing is how long calls are made: first to warm up, and then to be timed. Each caller makes at least one in each.
type timing struct {
	warmUp, window time.Duration
	// mostCalls, if it is not 0, ends a caller's part in each of the two early.
	mostCalls int
}

// timeCalls runs the callers side by side. usage reads the counters of the server that they call.
func (t timing) timeCalls(usage func() (process.Usage, error), callers ...func() error) (cost, error) {
	if _, err := t.callFor(t.warmUp, callers); err != nil {
		return cost{}, err
	}
	before, err := usage()
	if err != nil {
		return cost{}, err
	}
	began := time.Now()
	calls, callErr := t.callFor(t.window, callers)
	took := time.Since(began)
	after, err := usage()
	return cost{cpu: microseconds(after.CPU-before.CPU) / calls, perSecond: calls / took.Seconds(), peak: after.Peak}, cmp.Or(callErr, err)
}

// callFor returns the number of calls that it has made.
func (t timing) callFor(length time.Duration, callers []func() error) (float64, error) {
	var group errgroup.Group
	var calls atomic.Int64
	began := time.Now()
	for _, call := range callers {
		group.Go(func() error {
			for made := 1; ; made++ {
				err := call()
				calls.Add(1)
				if err != nil || made == t.mostCalls || time.Since(began) >= length {
					return err
				}
			}
		})
	}
	err := group.Wait()
	return float64(calls.Load()), err
}

// unlimitedTiming is for a server that has no rate limit.
func (b *bench) unlimitedTiming() timing { return timing{warmUp: b.window, window: b.window} }

// burstTiming keeps the warm-up and the timed calls together within the burst of the default rate limit.
func (b *bench) burstTiming() timing {
	return timing{warmUp: b.window, window: b.window, mostCalls: 490}
}
