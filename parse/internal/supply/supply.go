// Package supply works out which operations' replies hold the ids that others need.
package supply

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const (
	mostSuppliers  = 4
	mostCandidates = 24 // per thing, which keeps the work linear
	leastScore     = 10
)

// The strength of each kind of evidence.
const (
	linked     = 100 // an OpenAPI link
	collection = 70  // the GET of the path before the id
	searched   = 55  // a search that finds the thing
	listed     = 35  // a list of the thing, by its path
	inReply    = 22  // a reply with a list of the thing
	created    = 15  // the POST to the path before the id
	neighbour  = 4   // more, within one toolset
	outOfReach = 32  // less, for one that is deprecated or only for administrators
	ownNeed    = 18  // less, for each id that the supplier needs and its customer does not
)

// Tool is an operation with what the document says of its reply.
type Tool struct {
	*catalog.Operation
	Source *spec.Operation
	Reply  *schema.Schema
}

type offer struct {
	tool  int
	score int
}

type market struct {
	tools   []Tool
	needs   [][]need
	byRoute map[string]int     // by method and shape
	byThing map[string][]offer // best first
	links   map[string][]int   // by the customer's id or route, and its parameter
}

// Link sets the Suppliers of every argument that takes an id.
func Link(tools []Tool) {
	m := market{
		tools:   tools,
		needs:   make([][]need, len(tools)),
		byRoute: map[string]int{},
		byThing: map[string][]offer{},
		links:   map[string][]int{},
	}
	for i, t := range tools {
		m.needs[i], m.byRoute[t.Method+shape(t.Route())] = needs(t.Operation), i
		for _, link := range t.Source.Reply.Links {
			for _, parameter := range link.Parameters {
				key := cmp.Or(link.OperationID, link.Method+link.Path) + " " + parameter
				m.links[key] = append(m.links[key], i)
			}
		}
		for thing, score := range m.offers(i) {
			m.byThing[thing] = append(m.byThing[thing], offer{i, score})
		}
	}
	for thing, offers := range m.byThing {
		slices.SortFunc(offers, func(a, b offer) int {
			return m.compare(offer{a.tool, a.score - ownNeed*m.unmet(a.tool, nil)}, offer{b.tool, b.score - ownNeed*m.unmet(b.tool, nil)})
		})
		m.byThing[thing] = offers[:min(len(offers), mostCandidates)]
	}
	for i := range tools {
		m.supply(i)
	}
}

// compare puts the best offer first, and breaks ties by the shorter path.
func (m *market) compare(a, b offer) int {
	x, y := m.tools[a.tool], m.tools[b.tool]
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(len(x.Path), len(y.Path)), cmp.Compare(x.Name, y.Name))
}

// offers returns the things whose ids a tool gives, and how surely.
func (m *market) offers(i int) map[string]int {
	t := m.tools[i]
	route, words := shape(t.Route()), singulars(t.Name+" "+t.Route())
	searches := t.Searches
	if !t.Reads() || t.Method == http.MethodHead {
		return nil
	}
	offers := map[string]int{}
	give := func(things []string, score int) {
		for position, thing := range things {
			offers[thing] = max(offers[thing], score-4*min(position, 1))
		}
	}
	noun := slices.DeleteFunc(lastNoun(route), func(word string) bool {
		return slices.Contains([]string{"list", "search", "find", "all", "get", "lookup"}, word)
	})
	held := rows(t.Reply, "", 0, nil)
	lists := t.Reply == nil || held != nil || slices.Contains(words, "list") || strings.HasSuffix(route, "/me")
	if searches {
		give(names(noun), searched+5)
		give(names(searchedCollection(route)), searched+3)
		if len(noun) == 0 {
			// A search for anything says what it finds in its description and its arguments' values.
			words = append(words, singulars(wording.Clip(t.Description, 300))...)
			for _, argument := range t.Arguments {
				words = append(words, singulars(gjson.Get(argument.Schema, "[enum,items.enum]").Raw)...)
			}
		}
		for _, word := range words {
			give([]string{word}, searched-12)
		}
	} else if lists && !strings.HasSuffix(route, "{}") {
		give(names(noun), listed)
	}
	for _, name := range held {
		if things := names(slices.DeleteFunc(singulars(name), isTypeWord)); searches {
			give(things, searched-5)
		} else {
			give(things, inReply)
		}
	}
	if strings.HasSuffix(route, "/me") || strings.HasSuffix(route, "/user") {
		give([]string{"user"}, listed)
	}
	return offers
}

// searchedCollection returns the words for what a route such as /recipes/complexSearch searches in general.
func searchedCollection(route string) []string {
	parent, last := path.Split(route)
	if words := singulars(last); !slices.Contains(words, "search") || slices.Contains(words, "by") || strings.HasSuffix(parent, "{}/") {
		return nil
	}
	return lastNoun(parent)
}

func isTypeWord(word string) bool {
	return slices.Contains([]string{
		"object", "simple", "simplified", "compact", "response", "summary", "full", "base", "minimal", "dto",
		"model", "result", "obj",
	}, word) ||
		strings.Trim(word, "0123456789") == ""
}

// rows appends the names, by property and by schema, of the lists near the top of a reply.
func rows(s *schema.Schema, name string, depth int, found []string) []string {
	const deepestList = 2
	if s == nil {
		return found
	}
	for _, alternative := range s.Alternatives() {
		if alternative.Items != nil {
			found = append(found, name)
			if alternative.Items.Ref != nil {
				found = append(found, alternative.Items.Ref.Name)
			}
		}
		// The lists inside a thing are its details; only an envelope's are what the reply is about.
		for i := 0; i < len(alternative.Properties) && depth < deepestList && alternative.Property("id") == nil; i++ {
			property := alternative.Properties[i]
			if generic := slices.Contains([]string{"items", "data", "results", "value", "values"}, property.Name); generic {
				property.Name = name
			}
			found = rows(property.Schema, property.Name, depth+1, found)
		}
	}
	return found
}

// unmet counts the ids that a supplier requires, beyond those that its customer has anyway.
func (m *market) unmet(supplier int, customer *catalog.Operation) (count int) {
	t := m.tools[supplier]
	for i := range t.Arguments {
		a := &t.Arguments[i]
		isID := a.In == catalog.Path && !strings.Contains(a.Schema, `"enum":`) ||
			slices.ContainsFunc(m.needs[supplier], func(n need) bool { return n.argument == a })
		shared := customer != nil &&
			slices.ContainsFunc(customer.Arguments, func(own catalog.Argument) bool { return own.Name == a.Name && own.Name != "id" })
		if t.Needs(a) && isID && !shared {
			count++
		}
	}
	return count
}

func (m *market) supply(customer int) {
	t := m.tools[customer]
	scores := map[*catalog.Argument]map[int]int{}
	bid := func(a *catalog.Argument, supplier, score int) {
		if scores[a] == nil {
			scores[a] = map[int]int{}
		}
		other := m.tools[supplier]
		if other.Deprecated || strings.Contains(other.Path, "admin") && !strings.Contains(t.Path, "admin") {
			score -= outOfReach
		}
		if other.Toolset == t.Toolset {
			score += neighbour
		}
		if supplier != customer && score >= leastScore {
			scores[a][supplier] = max(scores[a][supplier], score)
		}
	}
	for i := 0; i < len(t.Arguments) && len(m.links) > 0; i++ {
		a := &t.Arguments[i]
		for _, supplier := range slices.Concat(m.links[t.Source.ID+" "+a.WireName()], m.links[t.Method+t.Path+" "+a.WireName()]) {
			bid(a, supplier, linked)
		}
	}
	for _, n := range m.needs[customer] {
		for method, score := range map[string]int{"GET": collection, http.MethodPost: created} {
			if supplier, found := m.byRoute[method+n.collection]; found && n.collection != "" && !strings.HasSuffix(n.collection, "{}") {
				bid(n.argument, supplier, score)
			}
		}
		for position, thing := range n.things {
			for _, o := range m.byThing[thing] {
				if !m.circular(o.tool, n) {
					bid(n.argument, o.tool, o.score-3*min(position, 2)-ownNeed*m.unmet(o.tool, t.Operation))
				}
			}
		}
	}
	for argument, bids := range scores {
		best := slices.SortedFunc(maps.Keys(bids), func(a, b int) int { return m.compare(offer{a, bids[a]}, offer{b, bids[b]}) })
		for _, supplier := range best[:min(len(best), mostSuppliers)] {
			argument.Suppliers = append(argument.Suppliers, m.tools[supplier].Name)
		}
	}
}

// circular reports whether a supplier itself requires the id that it would supply.
func (m *market) circular(supplier int, wanted need) bool {
	return slices.ContainsFunc(m.needs[supplier], func(n need) bool { return n.argument.Required && n.things[0] == wanted.things[0] })
}
