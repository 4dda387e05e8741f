package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// finish completes a merged schema: it drops what no longer applies, and fills in what is implied.
func (c *Converter) finish(s *schema.Schema, node *tree.Node) {
	if s.Omitted != nil {
		c.dropOmitted(s)
	}
	if s.Type == "" && s.Enum != nil && s.AnyOf == nil {
		s.Type = commonType(s.Enum)
	}
	if s.AnyOf != nil {
		finishUnion(s)
	}
	if node.Get("format").String() == "unix-time" && !Mentions(s.Description, "unix", "unixtime") {
		s.Description = wording.Then(s.Description, "In Unix seconds.")
	}
	explained := s.Enum != nil || s.Examples != nil || cmp.Or(s.Description, s.Format, s.Default) != ""
	if example := usefulExample(node.Get("example")); s.Type == schema.String && !explained && example != "" {
		s.Description = "Like " + strconv.Quote(example) + "."
	}
}

// commonType returns the type of the first value if it admits all the others, and otherwise "".
func commonType(values []string) schema.Type {
	t := schema.TypeOf(values[0])
	if slices.ContainsFunc(values, func(value string) bool { return !t.Admits(value) }) {
		return ""
	}
	return t
}

// usefulExample returns an example that is a short text and no placeholder, and otherwise "".
func usefulExample(example *tree.Node) string {
	const longest = 40
	text := wording.Line(example.String())
	placeholder := text == "string" || strings.ContainsAny(text, "<>")
	if !example.Is(tree.String) || placeholder || len(text) > longest {
		return ""
	}
	return text
}
