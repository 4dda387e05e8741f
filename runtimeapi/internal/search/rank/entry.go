package rank

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// entry is what the index knows of an operation besides its terms.
type entry struct {
	op     *catalog.Operation
	action verb.Action
	// subject is the weight of the terms of its title and path: what a request must mention to mean it.
	subject float32
	// suppliers has, for each id that it takes, the positions of the entries that supply it.
	suppliers [][]int32
	// object is the term for what it acts on, and isPlural says that it lists those.
	object   string
	isPlural bool

	needsID       bool
	getsOneByID   bool
	isAboutCaller bool
}

// newEntry describes op. positions gives the place in the index of each operation, by name.
func newEntry(op *catalog.Operation, positions map[string]int32) entry {
	e := entry{op: op, action: operationAction(op)}
	e.getsOneByID = op.Effect == catalog.Read && strings.HasSuffix(op.Route(), "}") && !op.Searches
	e.object, e.isPlural = operationObject(op)
	for _, argument := range op.Arguments {
		var offered []int32
		for _, name := range argument.Suppliers {
			if position, found := positions[name]; found {
				offered = append(offered, position)
			}
		}
		if offered == nil {
			continue
		}
		e.needsID = e.needsID || argument.Required
		if argument.Required || len(e.suppliers) == 0 {
			e.suppliers = append(e.suppliers, offered)
		}
	}
	return e
}

// isIn reports whether the operation is in a toolset. The empty name stands for all.
func (e *entry) isIn(toolset string) bool { return toolset == "" || e.op.Toolset == toolset }

// isGeneralSearch reports whether a request that names something can start with this operation.
func (e *entry) isGeneralSearch() bool {
	isUsable := !e.op.Deprecated && !forAdministrators(e.op)
	return isUsable && e.op.Searches && e.op.Effect == catalog.Read && !e.needsID
}

// operationAction goes by the title's verb, and else by the method.
func operationAction(op *catalog.Operation) verb.Action {
	verb, _, _ := strings.Cut(strings.ToLower(op.Title), " ")
	titled := cmp.Or(actionOf(verb), actionOf(strings.TrimSuffix(verb, "s")))
	switch {
	case op.Effect == catalog.Read:
		return get
	case op.Method == http.MethodDelete:
		return remove
	case titled != unknown:
		return titled
	case op.Method == http.MethodPut, op.Method == http.MethodPatch:
		return update
	}
	return unknown
}

// operationObject returns the term for the last noun of an operation's path, and whether it stands for a list.
func operationObject(op *catalog.Operation) (term string, isPlural bool) {
	isFollowedByID := false
	for _, segment := range slices.Backward(pathtemplate.Segments(op.Route())) {
		for _, word := range slices.Backward(wording.Words(segment.Prefix)) {
			if word == "json" || actionOf(word) != unknown {
				continue
			}
			lists := word != wording.Singular(word) || strings.HasPrefix(op.Title, "List")
			return stem(word), lists && !isFollowedByID
		}
		isFollowedByID = isFollowedByID || segment.HasVariable
	}
	return "", false
}

func forAdministrators(op *catalog.Operation) bool { return strings.HasPrefix(op.Path, "/admin") }
