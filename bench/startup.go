package main

import (
	"context"
	"time"

	"github.com/tidwall/gjson"
)

// start is the cost of getting from nothing to a tool list.
type start struct {
	took   time.Duration
	memory int64
	listing
	err error
}

func (b *bench) start(ctx context.Context, server command, t target) start {
	began := time.Now()
	s, err := openStdio(ctx, server, t, b.apiURL)
	if err != nil {
		return start{err: err}
	}
	defer s.Stop()
	took := time.Since(began)
	usage, err := s.Usage()
	return start{took: took, memory: usage.Memory, listing: s.listing, err: err}
}

// bytesForModel returns the size of the parts of a tool list that hosts give to a model.
func bytesForModel(tools []gjson.Result) int {
	bytes := 0
	for _, tool := range tools {
		bytes += len(tool.Get("name").Str) + len(tool.Get("description").Str) + len(tool.Get("inputSchema|@ugly").Raw)
	}
	return bytes
}

func (b *bench) startUp(ctx context.Context, p *product) {
	record := func(what string, s start) {
		b.comparison.add(p.name, measure{"Start to tool list, " + what, "ms"}, milliseconds(s.took), s.err)
		b.comparison.add(p.name, measure{"Memory after the list, " + what, "MiB"}, mebibytes(s.memory), s.err)
	}
	recordWithList := func(what string, s start) {
		record(what, s)
		b.comparison.add(p.name, measure{"Tool list, " + what, "KB"}, float64(s.bytes)/1e3, s.err)
		b.comparison.add(p.name, measure{"Tools as a model reads them, " + what, "KB"}, float64(bytesForModel(s.tools))/1e3, s.err)
	}
	large := b.start(ctx, p.stdio, p.large)
	small := b.start(ctx, p.stdio, p.small)
	direct := large // a peer lists every tool by default
	if p.isOurs() {
		direct = b.start(ctx, p.stdio.with("--mode", "direct"), p.large)
	}
	recordWithList("large", large)
	recordWithList("large, every tool", direct)
	recordWithList("small", small)

	switch {
	case p.isOurs():
		record("large, no build", b.start(ctx, p.serve, p.large))
		record("small, no build", b.start(ctx, p.serve, p.small))
	case p.generate == nil:
		record("large, no build", large)
		record("small, no build", small)
	}
}
