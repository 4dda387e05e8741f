package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// search times search mode on the large document. The queries are its operations' titles.
func (b *bench) search(ctx context.Context, p *product) {
	first, later, err := b.timeSearch(ctx, p)
	b.comparison.add(p.name, measure{"First search, large", "ms"}, milliseconds(first), err)
	b.comparison.add(p.name, measure{"CPU per search, large", "µs"}, later.cpu, err)
}

func (b *bench) timeSearch(ctx context.Context, p *product) (first time.Duration, later cost, err error) {
	direct := b.start(ctx, p.stdio.with("--mode", "direct"), p.large)
	if direct.err != nil {
		return 0, cost{}, direct.err
	}
	s, err := openStdio(ctx, p.stdio.with("--mode", "search"), p.large, b.apiURL)
	if err != nil {
		return 0, cost{}, err
	}
	defer s.Stop()
	operations := slices.DeleteFunc(direct.tools, isOwnTool)
	next := 0
	search := func() error {
		const stride = 7 // so that the queries are not all of the first toolset
		next = (next + stride) % len(operations)
		query := operations[next].Get("title").Raw
		hits, err := s.call(ctx, "api_search", `{"query":`+query+`}`)
		if err == nil && !gjson.Get(hits, "tools.0").Exists() {
			return fmt.Errorf("no hit for %s", query)
		}
		return err
	}
	began := time.Now()
	if err := search(); err != nil {
		return 0, cost{}, err
	}
	first = time.Since(began)
	later, err = b.burstTiming().timeCalls(s.Usage, search)
	return first, later, err
}

// isOwnTool reports whether a tool is the server's own, which search does not find.
func isOwnTool(tool gjson.Result) bool {
	return slices.Contains([]string{"api_more", "api_run_read", "api_run_write", "api_run_irreversible"}, tool.Get("name").Str)
}
