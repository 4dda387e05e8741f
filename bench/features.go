package main

import (
	"context"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/feature"
	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
)

// The interfaces through which a feature is timed.
const (
	byStdio = "stdio"
	byHTTP  = "HTTP"
	byCall  = "`Server.Call`"
	byDo    = "`Server.Do`"
)

func newFeatureTable() *table {
	return newTable("CPU (µs)", "Against a plain call", againstBaseline, byStdio, byHTTP, byCall, byDo)
}

func (b *bench) replies(ctx context.Context, p *product) { b.timeFeatures(ctx, p, feature.Replies()) }

func (b *bench) signing(ctx context.Context, p *product) { b.timeFeatures(ctx, p, feature.Signing()) }

func (b *bench) jobs(ctx context.Context, p *product) { b.timeFeatures(ctx, p, feature.Jobs()) }

func (b *bench) timeFeatures(ctx context.Context, p *product, cases []feature.Case) {
	for _, c := range cases {
		m := measure{name: c.Name}
		if c.Baseline != "" {
			b.features.baselines[m] = measure{name: c.Baseline}
		}
		for _, through := range interfacesOf(c) {
			spent, err := b.timeFeature(ctx, p, c, through)
			b.features.add(through, m, spent.cpu/float64(max(c.Calls, 1)), err)
		}
	}
}

func interfacesOf(c feature.Case) []string {
	switch {
	case c.ByDoOnly:
		return []string{byDo}
	case c.ByDo:
		return []string{byStdio, byHTTP, byCall, byDo}
	}
	return []string{byStdio, byHTTP, byCall}
}

// timeFeature times one case through one interface, on a new server.
func (b *bench) timeFeature(ctx context.Context, p *product, c feature.Case, through string) (cost, error) {
	files, err := os.MkdirTemp(b.folder, "files")
	if err != nil {
		return cost{}, err
	}
	if through == byCall || through == byDo {
		return b.timeInLibrary(ctx, c, through, files)
	}

	flags := command{"--files", files, "--aws-region", tracker.AWSRegion, "--rate-limit", "0"}
	env := command{"env"}.with(c.Credentials...)
	var s *session
	if through == byStdio {
		s, err = openStdio(ctx, slices.Concat(env, p.stdio, flags), p.tracker, b.trackerURL)
	} else {
		s, err = openHTTP(ctx, slices.Concat(env, p.http, flags), p.tracker, b.trackerURL, 1)
	}
	if err != nil {
		return cost{}, err
	}
	defer s.Stop()
	call := func(ctx context.Context, tool, arguments string) (feature.Result, error) {
		envelope, err := s.call(ctx, tool, arguments)
		return feature.ParseResult(envelope), err
	}
	return b.timeJob(ctx, c, feature.Server{Call: call, Files: files}, s.Usage)
}

// timeInLibrary counts this process's CPU time only while the library has a call, so that the checks are left out.
func (b *bench) timeInLibrary(ctx context.Context, c feature.Case, through, files string) (cost, error) {
	library, err := feature.NewLibrary(ctx, c, b.trackerURL, files)
	if err != nil {
		return cost{}, err
	}
	var cpu time.Duration
	library.Around = func(use func()) {
		before := process.OwnCPU()
		use()
		cpu += process.OwnCPU() - before
	}
	server := feature.Server{Call: library.Call, Files: files}
	if through == byDo {
		server.Call = library.Do
	}
	runtime.GC() // of what earlier cases have left
	return b.timeJob(ctx, c, server, func() (process.Usage, error) { return process.Usage{CPU: cpu}, nil })
}

func (b *bench) timeJob(ctx context.Context, c feature.Case, server feature.Server, usage func() (process.Usage, error)) (cost, error) {
	job, err := c.Prepare(ctx, server)
	if err != nil {
		return cost{}, err
	}
	// There are about a hundred cells, and none has a JIT compiler to warm up.
	return timing{warmUp: b.window / 6, window: b.window * 2 / 3}.timeCalls(usage, job)
}
