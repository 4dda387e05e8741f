package parse

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// catalog returns the catalog of the finished tools. all also has the operations that are left out, which a prompt may name.
func (b *builder) catalog(tools, all []*candidate, definitions []catalog.Definition) *catalog.Catalog {
	const longestInstructions = 2000
	cleaner := prose.NewCleaner()
	c := &catalog.Catalog{
		Prefix:       b.prefix,
		Title:        cmp.Or(wording.Shorten(strings.TrimSuffix(cleaner.Plain(b.api.Title), "."), 80), b.prefix),
		Version:      wording.Clip(wording.Line(b.api.Version), 64),
		Description:  wording.Sentence(wording.Shorten(cleaner.Plain(b.api.Description), 200)),
		Server:       b.api.Server,
		Schemes:      b.api.Schemes,
		Instructions: wording.Shorten(wording.Line(b.api.Settings.Get("instructions").String()), longestInstructions),
		Prompts:      b.prompts(tools, all),
		Definitions:  definitions,
	}
	toolsets := map[string]string{}
	for _, t := range tools {
		c.Operations = append(c.Operations, t.Operation)
		if toolsets[t.Toolset] == "" {
			toolsets[t.Toolset] = wording.Shorten(cleaner.Plain(b.api.Tags[t.source.Group()]), 300)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(toolsets)) {
		c.Toolsets = append(c.Toolsets, catalog.Toolset{Name: name, Description: toolsets[name]})
	}
	return c
}

// linkLimits returns what a server that has some of the document's operations must know of them all.
func (b *builder) linkLimits(served int) catalog.LinkLimits {
	limits := catalog.LinkLimits{OwnPathOnly: served < len(b.api.Operations) || len(b.api.Unreadable) > 0}
	for _, op := range b.api.Operations {
		if op.Query == "" {
			continue
		}
		query, _ := url.ParseQuery(op.Query) // spec has encoded it
		for key := range query {
			limits.Selectors = append(limits.Selectors, key)
		}
	}
	slices.Sort(limits.Selectors)
	limits.Selectors = slices.Compact(limits.Selectors)
	return limits
}
