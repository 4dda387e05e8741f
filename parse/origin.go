package parse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/filter"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// The most bytes in a tool's name, prefix included, and in its description. A longer one from x-mcp is shortened.
const (
	LongestName        = naming.LongestTool
	LongestDescription = describe.LongestDescription
)

// Origin is the operation that a tool came from, as the document has it once the overlays are applied.
type Origin struct {
	// Keys lead from the root to the operation, as an overlay's target must spell them: "paths", "/pets", "get".
	// A saved script has none.
	Keys []string
	// Summary and Description are the document's own text, markup included.
	Summary, Description string
	Tags                 []string
	// HasSettings says that the operation or its path has settings, which may show it even if the root hides it.
	HasSettings bool
}

// Origin returns the operation that the tool came from.
func (t *Tool) Origin() Origin { return t.origin }

func originOf(source *spec.Operation) Origin {
	hasSettings := func(n *tree.Node) bool { return n.Get("x-mcp") != nil || n.Get("x-speakeasy-mcp") != nil }
	return Origin{
		Keys:        source.Keys,
		Summary:     source.Summary,
		Description: source.Description,
		Tags:        source.Tags,
		HasSettings: hasSettings(source.Node) || hasSettings(source.Item),
	}
}

// Wording returns the tool's description without the notes that are added to it, such as "Paged."
func (t *Tool) Wording() string {
	if t.Script != nil {
		return t.Description
	}
	return t.draft.Wording()
}

// WithEffect returns the operation with the description that it would have if x-mcp gave it an effect.
// notes are the sentences that would follow a description from x-mcp. A saved script stays as it is.
func (t *Tool) WithEffect(effect catalog.Effect) (op *catalog.Operation, notes string) {
	changed := *t.Operation
	if effect != t.Effect && t.Script == nil {
		changed.Effect = effect
		changed.IsQuery = false
		changed.Description = t.draft.Description(&changed)
	}
	return &changed, strings.Join(describe.Notes(&changed), " ")
}

// ArgumentKey returns the key by which x-mcp's arguments names one of the tool's: its name before x-mcp gave it another.
func (t *Tool) ArgumentKey(a *catalog.Argument) string {
	return cmp.Or(t.earlierNames[a.Name], a.Name)
}

// nameUser returns the first include pattern or saved script that finds c only by its name, or "".
func (b *builder) nameUser(c *candidate, includes []string, scripts []*candidate) string {
	unnamed := filter.Subject{Operation: c.source, Toolset: c.Toolset}
	for _, pattern := range includes {
		only := filter.Filter{Include: []string{pattern}}
		if only.Keeps(b.subject(c)) && !only.Keeps(unnamed) {
			return "--include " + pattern
		}
	}
	callsByName := func(callee catalog.Callee) bool { return callee.Name == c.Name && callee.Spelling != c.source.ID }
	for _, script := range scripts {
		if slices.ContainsFunc(script.Script.Callees, callsByName) {
			return "the saved script " + script.Name
		}
	}
	return ""
}
