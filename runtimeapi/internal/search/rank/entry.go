package rank

import (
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
	// verbs are the terms by which a request can ask for it, if it is irreversible.
	verbs []string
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
	firstWord := titleVerb(op)
	e := entry{op: op, action: operationAction(op, firstWord)}
	e.getsOneByID = op.Reads() && strings.HasSuffix(op.Route(), "}") && !op.Searches
	e.object, e.isPlural = operationObject(op, firstWord)
	if op.Effect == catalog.Irreversible {
		e.verbs = ownVerbs(op, firstWord, e.object)
	}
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
	isWithinOneThing := e.needsID || strings.Contains(e.op.Route(), "}/")
	return e.op.Searches && !e.op.Deprecated && !isWithinOneThing
}

// titleVerb returns the first word of an operation's title, which as a rule is its verb.
func titleVerb(op *catalog.Operation) string {
	first, _, _ := strings.Cut(op.Title, " ")
	words := wording.Words(first)
	if len(words) == 0 {
		return ""
	}
	return wording.Singular(words[0]) // "Deletes a review"
}

// ownVerbs returns the terms for the first word of a title, unless that is the object,
// and for its other words that can only be verbs, and are not everyday ones: "Causes the user to unlike a post".
func ownVerbs(op *catalog.Operation, firstWord, object string) []string {
	var terms []string
	if term := stem(firstWord); term != object {
		terms = append(terms, term)
	}
	for _, word := range wording.Words(op.Title) {
		known := verb.Lookup(word)
		if known.Kind.Writes() && known.AsNoun == verb.Never && known.Action == unknown {
			terms = append(terms, stem(word))
		}
	}
	return terms
}

// operationAction goes by the title's verb, and else by the method.
func operationAction(op *catalog.Operation, firstWord string) verb.Action {
	titled := actionOf(firstWord)
	switch {
	case op.Reads():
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
func operationObject(op *catalog.Operation, firstWord string) (term string, isPlural bool) {
	isFollowedByID := false
	for _, segment := range slices.Backward(pathtemplate.Segments(op.Route())) {
		for _, word := range slices.Backward(wording.Words(segment.Prefix)) {
			if word == "json" || actionOf(word) != unknown {
				continue
			}
			lists := word != wording.Singular(word) || firstWord == "list"
			return stem(word), lists && !isFollowedByID
		}
		isFollowedByID = isFollowedByID || segment.HasVariable
	}
	return "", false
}
