package parse

import (
	"cmp"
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
	"github.com/openapi2mcp/openapi2mcp/parse/internal/route"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/supply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// builder runs the stages that turn one document's operations into tools, and puts together what they return.
type builder struct {
	document *load.Document
	api      *spec.API
	prefix   string
}

// candidate is an operation of the document, with what the stages have returned for it so far.
type candidate struct {
	*catalog.Operation
	source  *spec.Operation
	name    naming.Name
	draft   describe.Draft
	reply   output.Reply
	verdict effect.Verdict
	pages   catalog.Pages
	// earlierNames has, by the name that x-mcp gives an argument, the one that it would have had.
	earlierNames map[string]string
	// callees are the operations that a saved script can call.
	callees []*candidate
}

// build names and describes all operations, and only then filters, so that a filter changes no other tool.
func (b *builder) build(choice filter.Filter) (*Result, error) {
	for _, err := range b.api.Unreadable {
		b.document.Problems.Warn(err, "the operations of this path are left out")
	}
	all := b.name()
	scripts := b.scripts(all)
	named := slices.Concat(all, scripts)
	if err := choice.Check(b.subjects(named)); err != nil {
		return nil, err
	}
	isLeftOut := func(c *candidate) bool { return c.source.Settings.Hidden || !choice.Keeps(b.subject(c)) }
	chosen := slices.DeleteFunc(slices.Clone(all), isLeftOut)
	scripts = b.withoutExcludedCalls(slices.DeleteFunc(scripts, isLeftOut), choice)

	flattener := argument.NewFlattener(b.document, b.api)
	usable := b.read(flattener, all, withCallees(all, chosen, scripts))
	slices.SortFunc(usable, byToolsetAndName)
	b.complete(all, usable)
	tools := b.completeScripts(flattener, scripts, usable)
	definitions := flattener.Definitions()
	listed := slices.DeleteFunc(slices.Clone(usable), isLeftOut)
	linkSuppliers(listed, definitions)
	tools = append(tools, listed...)
	slices.SortFunc(tools, byToolsetAndName)

	result := &Result{
		Catalog:  b.catalog(tools, named, definitions),
		Filtered: len(all) - len(chosen),
		Unusable: len(b.api.Unreadable) + len(chosen) + len(scripts) - len(tools),
		position: Position(b.document.Root.Position()),
	}
	for _, c := range named {
		result.allNames = append(result.allNames, c.Name)
	}
	result.Catalog.LinkLimits = b.linkLimits(len(listed))
	for _, c := range usable {
		if isLeftOut(c) {
			result.Catalog.Unlisted = append(result.Catalog.Unlisted, c.Operation)
		}
	}
	for _, c := range tools {
		t := b.tool(c)
		t.NameUsedBy = b.nameUser(c, choice.Include, scripts)
		result.Tools = append(result.Tools, t)
	}
	b.suggestNames(named, result.Tools)
	return result, nil
}

func byToolsetAndName(x, y *candidate) int {
	return cmp.Or(cmp.Compare(x.Toolset, y.Toolset), cmp.Compare(x.Name, y.Name))
}

// subject returns what a filter knows of a candidate.
func (b *builder) subject(c *candidate) filter.Subject {
	return filter.Subject{Operation: c.source, Toolset: c.Toolset, Name: c.Name, BareName: strings.TrimPrefix(c.Name, b.prefix+"_")}
}

func (b *builder) subjects(candidates []*candidate) []filter.Subject {
	subjects := make([]filter.Subject, len(candidates))
	for i, c := range candidates {
		subjects[i] = b.subject(c)
	}
	return subjects
}

// read runs the three slow stages at once: prose, replies and requests. The two goroutines read only the document,
// and their results are put in place when both have ended. It returns the chosen candidates whose request is known.
func (b *builder) read(flattener *argument.Flattener, all, chosen []*candidate) []*candidate {
	sources := make([]*spec.Operation, len(chosen))
	for i, c := range chosen {
		sources[i] = c.source
	}
	var drafts []describe.Draft
	var verdicts []effect.Verdict
	var replies []output.Reply
	var stages sync.WaitGroup
	stages.Go(func() {
		drafts = describe.Drafts(b.api.Operations)
		verdicts = judge(b.api.Operations, drafts)
	})
	stages.Go(func() { replies = output.Replies(b.document, b.api, sources) })
	usable := b.flatten(flattener, chosen)
	stages.Wait()

	for i, c := range all {
		c.draft = drafts[i]
		c.verdict = verdicts[i]
	}
	for i, c := range chosen {
		c.reply = replies[i]
	}
	return usable
}

// flatten gives candidates their arguments. It returns those whose request is known.
func (b *builder) flatten(flattener *argument.Flattener, chosen []*candidate) []*candidate {
	var usable []*candidate
	for _, c := range chosen {
		var request argument.Request
		err := c.source.Err
		if err == nil {
			request, err = flattener.Flatten(c.source)
		}
		if err != nil {
			b.document.Problems.Warn(err, c.source.Label()+" is left out; mend this, or exclude it")
			continue
		}
		c.Arguments = request.Arguments
		c.Body = request.Body
		c.pages = request.Pages
		c.earlierNames = request.EarlierNames
		usable = append(usable, c)
	}
	return usable
}

// complete fills in each usable operation from what the stages returned.
func (b *builder) complete(all, usable []*candidate) {
	var routes route.Table
	for _, c := range all {
		routes.Add(c.Method, c.Route())
	}
	for _, c := range usable {
		c.Accept = c.reply.Accept
		c.NoJSON = c.reply.NoJSON
		c.Output = c.reply.Loose
		c.Headers = c.reply.Headers
		c.Effect = c.verdict.Effect
		c.Additive = c.verdict.Additive
		c.Appends = c.verdict.Appends
		c.IsQuery = c.verdict.IsQuery
		c.Searches = c.Reads() && effect.Searches(c.source.ID+" "+c.source.Settings.Name, c.Operation)
		if c.Reads() {
			c.Pages = argument.WithReply(c.pages, c.source, c.reply.Whole)
		}
		c.Title = c.draft.Title
		c.Description = c.draft.Description(c.Operation)
		c.ConflictingPaths = routes.ConflictingPaths(c.Operation)

		resource, err := b.resource(c)
		if err != nil {
			b.document.Problems.Warn(err, "it is only a tool")
		}
		c.Resource = resource
		// This comes last, so that a resource's URI has a segment for each parameter that the document requires.
		if c.Effect == catalog.Read {
			argument.RelaxForRead(c.Operation, &routes)
		}
	}
}

func linkSuppliers(usable []*candidate, definitions []catalog.Definition) {
	tools := make([]supply.Tool, len(usable))
	for i, c := range usable {
		tools[i] = supply.Tool{Operation: c.Operation, Source: c.source, Reply: c.reply.Whole, EarlierNames: c.earlierNames}
	}
	supply.SetSuppliers(tools, schema.NewDecoder(definitions))
}

// tool returns what users may know of a finished candidate. It refers to no node, so that the document's tree can be freed.
func (b *builder) tool(c *candidate) *Tool {
	t := &Tool{
		Operation:         c.Operation,
		ID:                c.source.ID,
		Label:             c.source.Label(),
		WholeName:         c.name.Whole,
		FormerName:        c.name.Former,
		Summary:           c.draft.Summary,
		Undescribed:       c.Script == nil && c.draft.Missing(),
		VaguelyDescribed:  c.Script == nil && c.draft.Vague(),
		SameSummaryAs:     c.draft.SameSummaryAs,
		LooksLikeRead:     c.verdict.LooksLikeRead,
		ReadByMethodAlone: c.verdict.OnlyByMethod,
		position:          Position(c.source.Node.Position()),
		origin:            originOf(c.source),
		draft:             c.draft,
		earlierNames:      c.earlierNames,
	}
	if c.Script != nil {
		t.Summary = wording.Sentences(c.Description)[0]
	}
	t.NameClashes = t.Name != t.WholeName && len(t.WholeName) <= naming.LongestTool
	return t
}
