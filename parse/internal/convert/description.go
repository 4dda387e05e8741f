package convert

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// DescriptionBytes is the length of the longest description of an argument.
const DescriptionBytes = 500

func (c *Converter) description(node *tree.Node) string {
	if c.use != Request {
		return ""
	}
	source := c.document.Optional(node.Get("description")).String()
	if source == "" && c.protobuf {
		source = node.Get("title").String() // where grpc-gateway puts a comment that ends in no full stop
	}
	return Describe(c.cleaner, source, node.Get("deprecated").True())
}

// Describe returns the description of an argument or a field: source as plain text of at most DescriptionBytes,
// after "Deprecated." if it is deprecated and does not say so.
func Describe(cleaner *prose.Cleaner, source string, deprecated bool) string {
	text := wording.Shorten(cleaner.Plain(source), DescriptionBytes)
	if deprecated && !Mentions(text, "deprecated") {
		return strings.TrimSpace("Deprecated. " + text)
	}
	return text
}

// Mentions reports whether text, which may be prose or a name, has one of words as a whole word. The words are in lower case.
func Mentions(text string, words ...string) bool {
	return slices.ContainsFunc(wording.Words(text), func(word string) bool { return slices.Contains(words, word) })
}
