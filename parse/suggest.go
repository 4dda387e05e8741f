package parse

import "github.com/openapi2mcp/openapi2mcp/parse/internal/naming"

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
