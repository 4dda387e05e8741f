package parse

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Result is a catalog, and what became of the rest of the document.
type Result struct {
	// Catalog is all that a server needs. It has at least one operation.
	Catalog *catalog.Catalog
	// Tools holds the same operations as Catalog.Operations, in the same order: by toolset, then by name.
	Tools []*Tool
	// Warnings are the faults that were worked around, in file order.
	Warnings []Problem
	// Filtered counts the operations that a filter or x-mcp leaves out.
	Filtered int
	// Unusable counts the operations that are left out because their request cannot be known. Each has a warning.
	Unusable int
	// SuggestedPrefix is a better prefix, if none was chosen and the default is weak: a word such as "reference", or one cut short.
	SuggestedPrefix string

	position Position
	allNames []string
}

// Position returns where the document starts, which is where a setting for all of it belongs.
func (r *Result) Position() Position { return r.position }

// AllNames returns the tool name of each of the document's operations and saved scripts, also of those that are left out.
func (r *Result) AllNames() []string { return slices.Clone(r.allNames) }

// FormerNames returns the FormerName of each tool that has one, by its name.
func (r *Result) FormerNames() map[string]string {
	names := map[string]string{}
	for _, t := range r.Tools {
		if t.FormerName != "" {
			names[t.Name] = t.FormerName
		}
	}
	return names
}

// Tool is an operation of the catalog, with what its author needs to know in order to improve it.
type Tool struct {
	*catalog.Operation

	// ID is the document's operationId, if it has one.
	ID string
	// Label is the method and the path as the document has them, such as "GET /pets/{id}".
	Label string

	// WholeName is the name before it was shortened or told apart from another. It usually equals Name.
	WholeName string
	// NameClashes says that Name differs from WholeName because another operation would have had that name too.
	NameClashes bool
	// SuggestedName is a name for x-mcp, without the prefix, that no other tool has or is offered.
	// It is made from the title where that is possible, and is set if Name differs from WholeName.
	SuggestedName string
	// NameUsedBy is a filter or a saved script that would no longer find the tool if it were renamed, or "".
	NameUsedBy string
	// FormerName is the name that the first release gave the tool, if that had a hash or FastAPI's suffix and so was replaced.
	FormerName string

	// Summary is the first sentence of the document's description, or else one made from the id and the path.
	Summary string
	// Undescribed says that neither the document nor x-mcp describes the operation.
	Undescribed bool
	// VaguelyDescribed says that the whole description is a single word.
	VaguelyDescribed bool
	// SameSummaryAs is the Label of another operation that has the same summary, or "".
	SameSummaryAs string

	// LooksLikeRead marks a POST that has a verb that reads and no verb of change. Only x-mcp can make it a read.
	LooksLikeRead bool
	// ReadByMethodAlone marks a GET that is a read only because of its method: no word of it is known to say so.
	ReadByMethodAlone bool

	position     Position
	origin       Origin
	draft        describe.Draft
	earlierNames map[string]string
}

// Position returns where the operation starts in the document, which is where its x-mcp belongs.
func (t *Tool) Position() Position { return t.position }
