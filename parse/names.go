package parse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// suggestNames sets the SuggestedName of each tool whose name is not whole. The names of all operations count as taken.
func (b *builder) suggestNames(all []*candidate, tools []*Tool) {
	wanting := map[string]*Tool{}
	for _, t := range tools {
		if t.Name != t.WholeName {
			wanting[t.Name] = t
		}
	}
	titled := make([]naming.Titled, len(all))
	for i, c := range all {
		titled[i].Name = c.Name
		if wanting[c.Name] != nil {
			titled[i].Title = c.Title
		}
	}
	for i, suggestion := range naming.Suggest(b.prefix, titled) {
		if t := wanting[all[i].Name]; t != nil {
			t.SuggestedName = suggestion
		}
	}
}

// betterPrefix returns a prefix to suggest in place of the default, or "".
func (b *builder) betterPrefix() string {
	root := b.document.Root
	return naming.BetterPrefix(naming.Identity{
		Title: b.api.Title,
		URLs: []string{
			b.api.Server,
			root.Get("externalDocs", "url").String(),
			root.Get("info", "contact", "url").String(),
			root.Get("info", "termsOfService").String(),
			root.File.Location.String(),
		},
		File: root.File.Name,
	})
}

// name starts a candidate for each of the document's operations, in the same order.
func (b *builder) name() []*candidate {
	requests := make([]naming.Request, len(b.api.Operations))
	for i, op := range b.api.Operations {
		requests[i] = naming.Request{
			Chosen:      op.Settings.Name,
			ID:          op.ID,
			Method:      op.Method,
			Path:        op.Path,
			Summary:     op.Summary,
			Description: op.Description,
		}
	}
	candidates := make([]*candidate, len(requests))
	for i, name := range naming.Tools(b.prefix, requests) {
		source := b.api.Operations[i]
		op := &catalog.Operation{
			Name:       name.Text,
			Toolset:    naming.Toolset(source.Group(), source.Path),
			Deprecated: describe.IsDeprecated(source),
			Method:     source.Method,
			Path:       source.Template,
			Query:      source.Query,
			Security:   source.Security,
			Anonymous:  source.Anonymous,
			Fields:     source.Settings.Fields.Strings(),
			Redact:     source.Settings.Redact.Strings(),
		}
		if source.Server != b.api.Server {
			op.Server = cmp.Or(source.Server, "/")
		}
		op.Keywords = keywords(op, slices.Concat(source.Tags, []string{name.Whole}))
		candidates[i] = &candidate{Operation: op, source: source, name: name}
	}
	return candidates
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
