package rank

import (
	"cmp"
	"slices"
)

// compose picks the hits one at a time. A word that an earlier hit answers counts
// for less afterwards, so that each part of a request gets its operation.
func (x *Index) compose(r request, shortlist []candidate, scores []float32, toolset string, limit int) (hits []int32) {
	var open []float32
	supplying := map[int32]float32{} // what each supplier has earned from the hits that need it
	lead, finder := float32(1), int32(-1)
	if len(shortlist) > 0 {
		open, lead = slices.Repeat([]float32{1}, len(shortlist[0].parts)), scores[shortlist[0].entry]
	}
	if r.names && !r.identifies && x.finders != nil {
		// Of equals, the most general search is the one with the shortest path.
		finder = slices.MaxFunc(x.finders, func(a, b int32) int {
			return cmp.Or(cmp.Compare(scores[a], scores[b]), cmp.Compare(len(x.entries[b].op.Path), len(x.entries[a].op.Path)))
		})
		supplying[finder] = lead * shareOfFinder
	}
	for len(hits) < limit {
		chosen, top := candidate{entry: -1}, float32(0)
		consider := func(c candidate, score float32) {
			if !slices.Contains(hits, c.entry) && (score > top || score == top && c.entry < chosen.entry) {
				chosen, top = c, score
			}
		}
		for _, c := range shortlist {
			var score float32
			for i, part := range c.parts {
				score += part * open[i]
			}
			consider(c, score*c.factor+supplying[c.entry])
		}
		for supplier, score := range supplying {
			if toolset == "" || x.entries[supplier].op.Toolset == toolset {
				consider(candidate{entry: supplier}, score)
			}
		}
		if chosen.entry < 0 {
			break
		}
		hits = append(hits, chosen.entry)
		for i, part := range chosen.parts {
			open[i] /= 1 + spending*part
		}
		share := float32(shareUnnamed)
		if r.names {
			share = shareNamed
		}
		if r.identifies {
			share = shareIdentified
		}
		for _, offered := range x.entries[chosen.entry].suppliers {
			if !slices.ContainsFunc(offered, func(supplier int32) bool { return slices.Contains(hits, supplier) }) || r.mentions("my") {
				supplier := x.bestSupplier(r, offered, scores)
				if x.entries[supplier].searches && supplier != finder {
					delete(supplying, finder) // this search is the one that the request needs
				}
				supplying[supplier] = max(supplying[supplier], top*share)
			}
		}
	}
	return hits
}

// bestSupplier prefers a search where the request names something, and one that matches the request's other words.
func (x *Index) bestSupplier(r request, offered []int32, scores []float32) int32 {
	merit := func(supplier int32) float32 {
		m := 0.3*scores[supplier] - 0.5*float32(slices.Index(offered, supplier))
		if e := x.entries[supplier]; e.personal && r.mentions("my") {
			m += 3
		} else if e.searches && r.names {
			m++
		}
		return m
	}
	return slices.MaxFunc(offered, func(a, b int32) int { return cmp.Compare(merit(a), merit(b)) })
}
