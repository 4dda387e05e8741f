package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// search times search mode on the large document. The queries are its operations' titles.
func (b *bench) search(ctx context.Context, c *contender) {
	if !c.isOurs() {
		return
	}
	first, later, err := b.timeSearch(ctx, c)
	b.results.add(c, measure{"First search, large", "ms"}, milliseconds(first), err)
	b.results.add(c, measure{"CPU per search, large", "µs"}, later.cpu, err)
}

func (b *bench) timeSearch(ctx context.Context, c *contender) (first time.Duration, later cost, err error) {
	direct := b.start(ctx, c.stdio.with("--mode", "direct"), c.large)
	if direct.err != nil {
		return 0, cost{}, direct.err
	}
	s, err := b.open(ctx, c.stdio.with("--mode", "search"), c.large)
	if err != nil {
		return 0, cost{}, err
	}
	defer s.Stop()
	operations := slices.DeleteFunc(direct.tools, isOwnTool)
	searches := 0
	search := func() error {
		searches++
		query := operations[searches*7%len(operations)].Get("title") // a stride, to leave the first toolset
		result, err := s.client.Call(ctx, "api_search", json.RawMessage(`{"query":`+query.Raw+`}`))
		if err == nil && !gjson.Get(result.JSON, "structuredContent.tools.0").Exists() {
			err = fmt.Errorf("no hit for %s", query.Raw)
		}
		return err
	}
	began := time.Now()
	if err := search(); err != nil {
		return 0, cost{}, err
	}
	first = time.Since(began)
	later, err = b.timeCalls(s.Process, stdioBatch, search)
	return first, later, err
}

// isOwnTool reports whether a tool is the server's own, which search does not find.
func isOwnTool(tool gjson.Result) bool {
	return slices.Contains([]string{"api_more", "api_run_read", "api_run_write", "api_run_irreversible"}, tool.Get("name").Str)
}
