package effect

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Searches reports whether an operation that reads finds things by name. names holds what the document calls it,
// without the server's prefix, which says nothing of one operation.
func Searches(names string, op *catalog.Operation) bool {
	takesText := func(a catalog.Argument) bool {
		isQuery := func(name string) bool { return name == "q" || name == "query" }
		return a.Required && (isQuery(a.Name) || isQuery(a.Key))
	}
	return slices.ContainsFunc(wording.Words(names+" "+op.Path), meansSearch) ||
		op.Effect == catalog.Read && slices.ContainsFunc(op.Arguments, takesText)
}

func meansSearch(word string) bool { return word == "search" || word == "typeahead" }
