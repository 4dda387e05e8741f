package rank

import (
	"cmp"
	"slices"
)

// composer picks the hits one at a time. A word that an earlier hit answers counts
// for less afterwards, so that each part of a request gets its operation.
type composer struct {
	*Index
	request   request
	toolset   string
	scores    []float32
	shortlist []candidate

	hits      []int32
	open      []float32         // what is left of each term
	supplying map[int32]float32 // what each supplier has earned from the hits that need it
	finder    int32             // the search that stands in until a hit names its own, or -1
}

func (c *composer) compose(limit int) []int32 {
	c.supplying, c.finder = map[int32]float32{}, -1
	lead := float32(1)
	if len(c.shortlist) > 0 {
		c.open, lead = slices.Repeat([]float32{1}, len(c.shortlist[0].parts)), c.scores[c.shortlist[0].entry]
	}
	if c.request.names && !c.request.identifies && c.finders != nil {
		// Of equals, the most general search is the one with the shortest path.
		c.finder = slices.MaxFunc(c.finders, func(a, b int32) int {
			return cmp.Or(cmp.Compare(c.scores[a], c.scores[b]), cmp.Compare(len(c.entries[b].op.Path), len(c.entries[a].op.Path)))
		})
		c.supplying[c.finder] = lead * shareOfFinder
	}
	for len(c.hits) < limit {
		chosen, score := c.best()
		if chosen.entry < 0 {
			break
		}
		c.hits = append(c.hits, chosen.entry)
		for i, part := range chosen.parts {
			c.open[i] /= 1 + spending*part
		}
		c.paySuppliers(chosen.entry, score)
	}
	return c.hits
}

func (c *composer) best() (chosen candidate, top float32) {
	chosen.entry = -1
	consider := func(other candidate, score float32) {
		if !slices.Contains(c.hits, other.entry) && (score > top || score == top && other.entry < chosen.entry) {
			chosen, top = other, score
		}
	}
	for _, other := range c.shortlist {
		var score float32
		for i, part := range other.parts {
			score += part * c.open[i]
		}
		consider(other, score*other.factor+c.supplying[other.entry])
	}
	for supplier, score := range c.supplying {
		if c.toolset == "" || c.entries[supplier].op.Toolset == c.toolset {
			consider(candidate{entry: supplier}, score)
		}
	}
	return chosen, top
}

// paySuppliers gives a share of a hit's score to one supplier of each id that it needs.
func (c *composer) paySuppliers(hit int32, score float32) {
	switch {
	case c.request.identifies:
		score *= shareIdentified
	case c.request.names:
		score *= shareNamed
	default:
		score *= shareUnnamed
	}
	for _, offered := range c.entries[hit].suppliers {
		supplier := c.bestSupplier(offered)
		if !c.request.mentions("my") && slices.ContainsFunc(offered, func(other int32) bool { return slices.Contains(c.hits, other) }) {
			continue
		}
		if supplier != c.finder && (c.entries[supplier].searches || c.finder >= 0 && c.entries[c.finder].object != "") {
			delete(c.supplying, c.finder)
		}
		c.supplying[supplier] = max(c.supplying[supplier], score)
	}
}

// bestSupplier prefers a search where the request names something, and one that matches the request's other words.
func (c *composer) bestSupplier(offered []int32) int32 {
	merit := func(supplier int32) float32 {
		m := 0.3*c.scores[supplier] - 0.5*float32(slices.Index(offered, supplier))
		if e := c.entries[supplier]; e.personal && c.request.mentions("my") {
			m += 3
		} else if e.searches && c.request.names {
			m++
		}
		return m
	}
	return slices.MaxFunc(offered, func(a, b int32) int { return cmp.Compare(merit(a), merit(b)) })
}
