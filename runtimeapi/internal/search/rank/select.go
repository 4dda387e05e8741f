package rank

import (
	"cmp"
	"slices"
)

// noEntry stands where the position of an entry is expected and there is none.
const noEntry = -1

// selector picks the hits one at a time. A word that an earlier hit matches counts
// for less afterwards, so that each part of a request gets its operation.
type selector struct {
	*Index
	request   request
	toolset   string
	scores    []float32
	shortlist []candidate

	hits []int32
	// termWeights are what each term of the request still counts for.
	termWeights []float32
	// supplierScores are what each supplier gains from the hits that need its ids.
	supplierScores map[int32]float32
	// generalSearch is offered for a thing that the request names, until a hit has a search of its own.
	generalSearch int32
}

// selectHits returns the positions of up to limit entries, best first.
func (s *selector) selectHits(limit int) []int32 {
	s.supplierScores = map[int32]float32{}
	s.generalSearch = noEntry
	topScore := float32(1)
	if len(s.shortlist) > 0 {
		top := s.shortlist[0]
		s.termWeights = slices.Repeat([]float32{1}, len(top.termScores))
		topScore = s.scores[top.entry]
	}
	if s.request.needsLookup() && s.generalSearches != nil {
		s.generalSearch = s.bestGeneralSearch()
		s.supplierScores[s.generalSearch] = topScore * shareOfGeneralSearch
	}
	for len(s.hits) < limit {
		chosen, score := s.next()
		if chosen.entry == noEntry {
			break
		}
		s.hits = append(s.hits, chosen.entry)
		for i, termScore := range chosen.termScores {
			s.termWeights[i] /= 1 + termDecay*termScore
		}
		s.scoreSuppliers(chosen.entry, score)
	}
	return s.hits
}

// bestGeneralSearch takes the best match and, of equals, the one with the shortest path.
func (s *selector) bestGeneralSearch() int32 {
	return slices.MaxFunc(s.generalSearches, func(a, b int32) int {
		byScore := cmp.Compare(s.scores[a], s.scores[b])
		byShortness := cmp.Compare(len(s.entries[b].op.Path), len(s.entries[a].op.Path))
		return cmp.Or(byScore, byShortness)
	})
}

// next returns the next hit and its score. A model may call the first hit unread, so that one is harmless or was asked for.
func (s *selector) next() (candidate, float32) {
	if len(s.hits) == 0 {
		chosen, score := s.best(func(entry int32) bool { return s.entries[entry].isUnrequestedIrreversible(&s.request) })
		if chosen.entry != noEntry {
			return chosen, score
		}
	}
	return s.best(s.isHit)
}

// best returns the best match or supplier that is not excluded. Of equals it takes the first in the document.
func (s *selector) best(isExcluded func(entry int32) bool) (chosen candidate, top float32) {
	chosen.entry = noEntry
	consider := func(other candidate, score float32) {
		isBetter := score > top || score == top && other.entry < chosen.entry
		if isBetter && !isExcluded(other.entry) {
			chosen = other
			top = score
		}
	}
	for _, other := range s.shortlist {
		var score float32
		for i, termScore := range other.termScores {
			score += termScore * s.termWeights[i]
		}
		consider(other, score*other.factor+s.supplierScores[other.entry])
	}
	for supplier, score := range s.supplierScores {
		if s.entries[supplier].isIn(s.toolset) {
			consider(candidate{entry: supplier}, score)
		}
	}
	return chosen, top
}

func (s *selector) isHit(entry int32) bool { return slices.Contains(s.hits, entry) }

// scoreSuppliers gives a share of a hit's score to one supplier of each id that it needs.
func (s *selector) scoreSuppliers(hit int32, score float32) {
	switch {
	case s.request.hasID:
		score *= shareIdentified
	case s.request.hasName:
		score *= shareNamed
	default:
		score *= shareUnnamed
	}
	for _, offered := range s.entries[hit].suppliers {
		if !s.request.mentions("my") && slices.ContainsFunc(offered, s.isHit) {
			continue
		}
		supplier := s.bestSupplier(offered)
		if s.replacesGeneralSearch(supplier) {
			delete(s.supplierScores, s.generalSearch)
		}
		s.supplierScores[supplier] = max(s.supplierScores[supplier], score)
	}
}

// replacesGeneralSearch reports whether a supplier is the better way to an id: it is
// a search too, or the general search finds only one kind of thing.
func (s *selector) replacesGeneralSearch(supplier int32) bool {
	if s.generalSearch == noEntry || s.generalSearch == supplier {
		return false
	}
	return s.entries[supplier].op.Searches || s.entries[s.generalSearch].object != ""
}

// bestSupplier prefers a search where the request names something, and one that matches the request's other words.
func (s *selector) bestSupplier(offered []int32) int32 {
	const (
		perMatch    = 0.3
		perPlace    = 0.5 // the catalog lists the best supplier first
		aboutCaller = 3
		findsByName = 1
	)
	preference := func(supplier int32) float32 {
		score := perMatch*s.scores[supplier] - perPlace*float32(slices.Index(offered, supplier))
		switch e := &s.entries[supplier]; {
		case e.isAboutCaller && s.request.mentions("my"):
			score += aboutCaller
		case e.op.Searches && s.request.hasName:
			score += findsByName
		}
		return score
	}
	return slices.MaxFunc(offered, func(a, b int32) int { return cmp.Compare(preference(a), preference(b)) })
}
