package main

import (
	"context"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// session is a stdio server that has listed its tools.
type session struct {
	*process.Process
	client *rpc.Client
	listing
}

type listing struct {
	tools []gjson.Result
	bytes int
}

func (b *bench) open(ctx context.Context, server command, t target) (*session, error) {
	p, err := process.Start(ctx, server.expand(t, b.api, ""))
	if err != nil {
		return nil, err
	}
	s := &session{Process: p}
	if s.client, err = rpc.Connect(ctx, rpc.NewStdio(p.Stdin, p.Stdout)); err == nil {
		s.tools, s.bytes, err = s.client.Tools(ctx)
	}
	if err == nil && len(s.tools) == 0 {
		err = errors.New("no tool is listed")
	}
	if err != nil {
		defer p.Stop()
		return nil, p.Explain(err)
	}
	return s, nil
}

// start is the cost of getting from nothing to a tool list.
type start struct {
	took   time.Duration
	memory int64
	listing
	err error
}

func (b *bench) start(ctx context.Context, server command, t target) start {
	began := time.Now()
	s, err := b.open(ctx, server, t)
	if err != nil {
		return start{err: err}
	}
	defer s.Stop()
	took := time.Since(began)
	usage, err := s.Usage()
	return start{took, usage.Memory, s.listing, err}
}

func (b *bench) startUp(ctx context.Context, c *contender) {
	record := func(what string, s start) {
		b.results.add(c, measure{"Start to tool list, " + what, "ms"}, milliseconds(s.took), s.err)
		b.results.add(c, measure{"Memory after the list, " + what, "MiB"}, mebibytes(s.memory), s.err)
	}
	recordWithList := func(what string, s start) {
		record(what, s)
		b.results.add(c, measure{"Tool list, " + what, "KB"}, float64(s.bytes)/1e3, s.err)
	}
	large, small := b.start(ctx, c.stdio, c.large), b.start(ctx, c.stdio, c.small)
	direct := large // a peer lists every tool by default
	if c.isOurs() {
		direct = b.start(ctx, c.stdio.with("--mode", "direct"), c.large)
	}
	recordWithList("large", large)
	recordWithList("large, every tool", direct)
	recordWithList("small", small)

	if c.isOurs() {
		large, small = b.start(ctx, c.serve, c.large), b.start(ctx, c.serve, c.small)
	} else if c.generate != nil {
		return
	}
	record("large, no build", large)
	record("small, no build", small)
}
