// Package supply works out which operations' replies hold the ids that others need.
// Only a read or a query is inferred to supply an id. Any other write does so only where an OpenAPI link says that it does.
package supply

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const (
	mostSuppliers  = 4
	mostCandidates = 24 // per thing, which keeps the work linear
	leastScore     = 10
)

// The score of each kind of evidence.
const (
	linkScore         = 100 // an OpenAPI link
	collectionScore   = 70  // the GET of the path before the id
	searchScore       = 55  // a search that finds the thing
	listScore         = 35  // a list of the thing, by its path
	replyScore        = 22  // a reply with a list of the thing
	sameToolsetBonus  = 4
	deprecatedPenalty = 32
	missingIDPenalty  = 18 // for each id that the supplier requires and the consumer does not have
)

// Tool is an operation with what the document says of its reply.
type Tool struct {
	*catalog.Operation
	Source *spec.Operation
	// Reply is the whole schema of the reply, or nil.
	Reply *schema.Schema
	// EarlierNames has, by the name that x-mcp gives an argument, the one that it would have had.
	EarlierNames map[string]string
}

// documentedName returns an argument's name as if x-mcp had not renamed it.
func (t Tool) documentedName(a *catalog.Argument) string {
	return cmp.Or(t.EarlierNames[a.Name], a.Name)
}

// entry is a tool, with what has been worked out about it.
type entry struct {
	Tool
	schemas       []*schema.Schema // of Arguments, in the same order
	argumentNames []string         // their documented names
	needs         []need
	requiredIDs   []string // the names of the required arguments that identify something
}

// candidate is a tool that may supply an id.
type candidate struct {
	*entry
	score int
}

// linkTarget is a parameter of the operation with an id, or else with a method and a path.
type linkTarget struct{ id, method, path, parameter string }

// index finds the candidates for an id.
type index struct {
	byShape map[string]*entry      // the reads by GET, and the queries
	byThing map[string][]candidate // best first
	byLink  map[linkTarget][]*entry

	found []candidate // kept for its memory
}

// SetSuppliers gives each argument that takes an id the names of up to four tools whose replies hold it, best first.
// decoder reads the arguments' schemas.
func SetSuppliers(tools []Tool, decoder *schema.Decoder) {
	// Many arguments share one schema.
	decoded := map[string]*schema.Schema{}
	decode := func(text string) *schema.Schema {
		if decoded[text] == nil {
			decoded[text] = decoder.Decode(text).Resolved()
		}
		return decoded[text]
	}
	entries := make([]*entry, len(tools))
	for i, t := range tools {
		entries[i] = newEntry(t, decode)
	}
	x := newIndex(entries)
	for _, consumer := range entries {
		for i := range consumer.Arguments {
			argument := &consumer.Arguments[i]
			argument.Suppliers = bestNames(x.candidates(consumer, argument))
		}
	}
}

func newEntry(t Tool, decode func(text string) *schema.Schema) *entry {
	e := &entry{Tool: t, schemas: make([]*schema.Schema, len(t.Arguments)), argumentNames: make([]string, len(t.Arguments))}
	for i := range t.Arguments {
		a := &t.Arguments[i]
		s := decode(a.Schema)
		e.schemas[i] = s
		e.argumentNames[i] = t.documentedName(a)
		n, needsID := needOf(t.Operation, a, t.documentedName(a), s)
		if !needsID && t.EarlierNames[a.Name] != "" {
			n, needsID = needOf(t.Operation, a, a.Name, s)
		}
		if needsID {
			e.needs = append(e.needs, n)
		}
		identifies := needsID || a.In == catalog.Path && enumValues(s) == nil
		if identifies && t.Needs(a) {
			e.requiredIDs = append(e.requiredIDs, t.documentedName(a))
		}
	}
	return e
}

func newIndex(entries []*entry) *index {
	x := &index{byShape: map[string]*entry{}, byThing: map[string][]candidate{}, byLink: map[linkTarget][]*entry{}}
	for _, e := range entries {
		for _, link := range e.Source.Reply.Links {
			for _, parameter := range link.Parameters {
				target := linkTarget{id: link.OperationID, parameter: parameter}
				if target.id == "" {
					target.method = link.Method
					target.path = link.Path
				}
				x.byLink[target] = append(x.byLink[target], e)
			}
		}
		if !e.Reads() || e.Method == http.MethodHead {
			continue
		}
		if key := shape(e.Route()); e.Method == http.MethodGet || e.IsQuery && x.byShape[key] == nil {
			x.byShape[key] = e
		}
		for thing, score := range e.thingsGiven() {
			x.byThing[thing] = append(x.byThing[thing], candidate{e, score})
		}
	}
	withoutIDs := func(c candidate) candidate {
		return candidate{c.entry, c.score - missingIDPenalty*len(c.requiredIDs)}
	}
	for thing, candidates := range x.byThing {
		slices.SortFunc(candidates, func(a, b candidate) int { return bestFirst(withoutIDs(a), withoutIDs(b)) })
		x.byThing[thing] = candidates[:min(len(candidates), mostCandidates)]
	}
	return x
}

// bestFirst orders by score, and breaks ties by the shorter path.
func bestFirst(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(len(a.Path), len(b.Path)), strings.Compare(a.Name, b.Name))
}

// bestNames returns the names of the best few candidates, each once. It overwrites candidates.
func bestNames(candidates []candidate) []string {
	var names []string
	for len(candidates) > 0 && len(names) < mostSuppliers {
		best := slices.MinFunc(candidates, bestFirst)
		names = append(names, best.Name)
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.entry == best.entry })
	}
	return names
}

// candidates returns the tools that may supply one of a consumer's arguments, once for each kind of evidence.
// The next call overwrites the result.
func (x *index) candidates(consumer *entry, a *catalog.Argument) []candidate {
	x.found = x.found[:0]
	add := func(supplier *entry, score int) {
		score += supplier.adjustmentFor(consumer)
		if supplier != consumer && score >= leastScore {
			x.found = append(x.found, candidate{supplier, score})
		}
	}
	for _, operation := range []linkTarget{{id: consumer.Source.ID}, {method: consumer.Method, path: consumer.Source.Path}} {
		operation.parameter = a.WireName()
		for _, supplier := range x.byLink[operation] {
			add(supplier, linkScore)
		}
	}
	i := slices.IndexFunc(consumer.needs, func(n need) bool { return n.argument == a })
	if i < 0 {
		return x.found
	}
	n := consumer.needs[i]
	if supplier := x.byShape[n.collection]; supplier != nil && n.collection != "" && !endsInVariable(n.collection) {
		add(supplier, collectionScore)
	}
	for position, thing := range n.things {
		vaguerPenalty := 3 * min(position, 2)
		for _, c := range x.byThing[thing] {
			if !c.requires(n) {
				add(c.entry, c.score-vaguerPenalty-missingIDPenalty*c.missingIDs(consumer))
			}
		}
	}
	return x.found
}

// adjustmentFor returns what a supplier gains or loses with one consumer, whatever the id.
func (e *entry) adjustmentFor(consumer *entry) int {
	adjustment := 0
	if e.Deprecated {
		adjustment -= deprecatedPenalty
	}
	if e.Toolset == consumer.Toolset {
		adjustment += sameToolsetBonus
	}
	return adjustment
}

// missingIDs counts the ids that a supplier requires, beyond those that a consumer has anyway.
func (e *entry) missingIDs(consumer *entry) int {
	count := 0
	for _, name := range e.requiredIDs {
		// Two arguments named "id" seldom identify the same thing.
		if name == "id" || !slices.Contains(consumer.argumentNames, name) {
			count++
		}
	}
	return count
}

// requires reports whether a tool itself requires the id that is wanted, and so cannot supply it.
func (e *entry) requires(wanted need) bool {
	return slices.ContainsFunc(e.needs, func(n need) bool { return n.argument.Required && n.things[0] == wanted.things[0] })
}
