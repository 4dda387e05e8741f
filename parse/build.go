package parse

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/argument"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/effect"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/filter"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/output"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/route"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/supply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

type builder struct {
	document *load.Document
	api      *spec.API
	prefix   string
}

// build names and describes all operations, and only then filters, so that a filter changes no other tool.
func (b *builder) build(choice filter.Filter) *Result {
	result := &Result{Unusable: len(b.api.Unreadable)}
	for _, err := range b.api.Unreadable {
		b.document.Problems.Warn(err, "the operations of this path are left out")
	}
	all, routes := b.name()
	for _, t := range all {
		if !t.Source.Settings.Hidden && choice.Keeps(t.Source) {
			result.Tools = append(result.Tools, t)
		}
	}
	result.Filtered = len(all) - len(result.Tools)

	// Requests, replies and prose share nothing but the document.
	var stages sync.WaitGroup
	replies := map[*Tool]*schema.Schema{}
	stages.Go(func() {
		describer := output.NewDescriber(b.document, b.api)
		for _, t := range result.Tools {
			replies[t] = describer.Describe(t.Source, t.Operation)
		}
	})
	stages.Go(func() {
		for i, draft := range describe.Drafts(b.api.Operations) {
			all[i].Draft = draft
		}
	})
	flattener, unusable := argument.NewFlattener(b.document, b.api), map[*Tool]bool{}
	for _, t := range result.Tools {
		err := t.Source.Err
		if err == nil {
			var request argument.Request
			request, err = flattener.Flatten(t.Source)
			t.Arguments = request.Arguments
			t.Body = request.Body
		}
		if err != nil {
			b.document.Problems.Warn(err, t.Source.Label()+" is left out; mend this, or exclude it")
			unusable[t] = true
		}
	}
	stages.Wait()
	result.Tools = slices.DeleteFunc(result.Tools, func(t *Tool) bool { return unusable[t] })
	result.Unusable += len(unusable)
	slices.SortFunc(result.Tools, func(a, b *Tool) int { return cmp.Or(cmp.Compare(a.Toolset, b.Toolset), cmp.Compare(a.Name, b.Name)) })

	supplies := make([]supply.Tool, len(result.Tools))
	for i, t := range result.Tools {
		b.judge(t)
		if t.Source.Settings.Resource != nil {
			var err error
			if t.Resource, err = b.resource(t); err != nil {
				b.document.Problems.Warn(err, "it is only a tool")
			}
		}
		t.Title, t.Description, t.ConflictingPaths = t.Draft.Title, t.Draft.Description(t.Operation), routes.ConflictingPaths(t.Operation)
		supplies[i] = supply.Tool{Operation: t.Operation, Source: t.Source, Reply: replies[t]}
	}
	supply.Link(supplies)
	result.Catalog = b.catalog(result.Tools, all)
	result.Catalog.Definitions = flattener.Definitions()
	return result
}

// name starts a tool for each operation, and gathers their routes.
func (b *builder) name() ([]*Tool, *route.Table) {
	requests := make([]naming.Request, len(b.api.Operations))
	for i, op := range b.api.Operations {
		requests[i] = naming.Request{Chosen: op.Settings.Name, ID: op.ID, Method: op.Method, Path: op.Path}
	}
	tools, routes := make([]*Tool, len(requests)), &route.Table{}
	for i, name := range naming.Tools(b.prefix, requests) {
		source := b.api.Operations[i]
		op := &catalog.Operation{
			Name: name.Text, Method: source.Method, Path: source.Template, Query: source.Query, Deprecated: source.Deprecated,
			Security: source.Security, Anonymous: source.Anonymous, Fields: source.Settings.Fields,
		}
		if source.Server != b.api.Server {
			op.Server = cmp.Or(source.Server, "/")
		}
		op.Toolset = naming.Toolset(source.Group(), source.Path)
		op.Keywords = keywords(op, slices.Concat(source.Tags, []string{name.Whole}))
		tools[i] = &Tool{Operation: op, Source: source, WholeName: name.Whole}
		routes.Add(op.Method, op.Route())
	}
	return tools, routes
}

// keywords returns the words that search would otherwise lose.
func keywords(op *catalog.Operation, sources []string) string {
	known := naming.Words(op.Name + " " + op.Toolset)
	start := len(known)
	for _, word := range naming.Words(strings.Join(sources, " ")) {
		if len(word) > 3 && !slices.Contains(known, word) {
			known = append(known, word)
		}
	}
	return strings.Join(known[start:], " ")
}

func (b *builder) judge(t *Tool) {
	evidence := effect.Evidence{Method: t.Method, Route: t.Route(), ID: t.Source.ID}
	if !t.Draft.Derived && !t.Source.Borrowed {
		evidence.Summary = t.Draft.Summary
	}
	verdict, settings := effect.Judge(evidence), t.Source.Settings
	if settings.Changes && verdict.Effect == catalog.Read {
		verdict.Effect = catalog.Write
	}
	t.Effect = cmp.Or(settings.Effect, verdict.Effect)
	t.Additive = t.Effect == catalog.Write && verdict.Additive && !settings.Destructive
	t.LooksLikeRead = verdict.LooksLikeRead && settings.Effect == "" && !settings.Changes
	t.IsQuery = t.LooksLikeRead
	t.Searches = t.Reads() && effect.Searches(t.Source.ID+" "+t.Source.Settings.Name, t.Operation)
}

func (b *builder) catalog(tools, all []*Tool) *catalog.Catalog {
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
	}
	toolsets := map[string]string{}
	for _, t := range tools {
		c.Operations = append(c.Operations, t.Operation)
		if toolsets[t.Toolset] == "" {
			toolsets[t.Toolset] = wording.Shorten(cleaner.Plain(b.api.Tags[t.Source.Group()]), 300)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(toolsets)) {
		c.Toolsets = append(c.Toolsets, catalog.Toolset{Name: name, Description: toolsets[name]})
	}
	return c
}
