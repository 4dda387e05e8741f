package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// shortlisted is how many of the best matches are weighed against each other.
const shortlisted = 60

// What a term of the request counts for.
const (
	properNounWeight = 0.6 // a word that is probably a value
	synonymWeight    = 0.6
	termDecay        = 0.2 // how much less a term counts once a hit has matched it
)

// The share of a hit's score that goes to the supplier of its id, by what the request says of the thing.
const (
	shareNamed           = 0.9
	shareUnnamed         = 0.5
	shareIdentified      = 0.2
	shareOfGeneralSearch = 0.8 // of the best hit
)

// candidate is an operation with what each term of the request adds to its score.
type candidate struct {
	entry      int32
	factor     float32
	termScores []float32
}

// queryTerm is a word of the request with its synonyms. Only the variant that scores best counts.
type queryTerm []variant

type variant struct {
	postings []posting
	weight   float32
}

// Rank returns up to limit operations for a query, best first, from one toolset unless that is "". Beside
// the best matches it puts those that supply the ids which the query lacks. The same query gives the same order.
//
// An operation whose name is the query comes first. An irreversible one comes first only if a verb of the query asks for
// what it does, or if nothing else matches.
func (x *Index) Rank(query, toolset string, limit int) []*catalog.Operation {
	named := x.named(query)
	if named != noEntry {
		query = strings.TrimPrefix(x.entries[named].op.Name, x.prefix)
	}
	r := x.readRequest(query)
	terms := x.queryTerms(r)
	scores, mentioned := x.match(terms)

	var shortlist []candidate
	for i, score := range scores {
		e := &x.entries[i]
		if score == 0 || !e.isIn(toolset) {
			scores[i] = 0
			continue
		}
		factor := e.fit(&r, mentioned[i])
		scores[i] *= factor
		shortlist = keepBest(shortlist, candidate{entry: int32(i), factor: factor}, scores)
	}
	for i := range shortlist {
		shortlist[i].termScores = termScores(terms, shortlist[i].entry)
	}

	var ranked []*catalog.Operation
	s := selector{Index: x, request: r, toolset: toolset, scores: scores, shortlist: shortlist}
	if named != noEntry && x.entries[named].isIn(toolset) {
		s.hits = []int32{named}
	}
	for _, i := range s.selectHits(limit) {
		ranked = append(ranked, x.entries[i].op)
	}
	return ranked
}

func (x *Index) queryTerms(r request) []queryTerm {
	var terms []queryTerm
	var seen []string
	for i, word := range r.words {
		weight := float32(1)
		if word.isProper {
			weight = properNounWeight
		}
		// People write "time off" and "web hook" where APIs write one word.
		if i > 0 {
			if compound := x.postings[stem(r.words[i-1].text+word.text)]; compound != nil {
				terms = append(terms, queryTerm{{compound, weight}})
			}
		}
		term := word.term
		// A word that tells nothing in a sentence may be the very resource: "get about".
		if term == "" && r.terms == nil {
			terms = append(terms, queryTerm{{x.postings[spelling(word.text)], weight}})
		}
		if term == "" || slices.Contains(seen, term) {
			continue
		}
		seen = append(seen, term)
		variants := queryTerm{{x.postings[term], weight}}
		for _, synonym := range x.synonyms[term] {
			variants = append(variants, variant{x.postings[synonym], weight * synonymWeight})
		}
		terms = append(terms, variants, queryTerm{{x.postings[spelling(word.text)], weight}})
	}
	return terms
}

// match returns, for each entry, the sum of the terms' scores, and the weight of its subject that they mention.
func (x *Index) match(terms []queryTerm) (scores, mentioned []float32) {
	scores = make([]float32, len(x.entries))
	mentioned = make([]float32, len(x.entries))
	// These hold what the present term has added so far, so that a better variant adds only the difference.
	termScore := make([]float32, len(x.entries))
	termMention := make([]float32, len(x.entries))
	for _, term := range terms {
		for _, v := range term {
			for _, p := range v.postings {
				if gain := p.weight*v.weight - termScore[p.entry]; gain > 0 {
					scores[p.entry] += gain
					termScore[p.entry] += gain
				}
				if gain := p.subject*v.weight - termMention[p.entry]; gain > 0 {
					mentioned[p.entry] += gain
					termMention[p.entry] += gain
				}
			}
		}
		clear(termScore)
		clear(termMention)
	}
	return scores, mentioned
}

// keepBest puts c in its place in a shortlist that is sorted by score, after its equals, if it is good enough.
func keepBest(shortlist []candidate, c candidate, scores []float32) []candidate {
	if len(shortlist) == shortlisted {
		if scores[c.entry] <= scores[shortlist[shortlisted-1].entry] {
			return shortlist
		}
		shortlist = shortlist[:shortlisted-1]
	}
	at, _ := slices.BinarySearchFunc(shortlist, scores[c.entry], func(other candidate, score float32) int {
		return cmp.Or(cmp.Compare(score, scores[other.entry]), -1)
	})
	return slices.Insert(shortlist, at, c)
}

// termScores returns what each term adds to the score of one entry.
func termScores(terms []queryTerm, entry int32) []float32 {
	each := make([]float32, len(terms))
	for i, term := range terms {
		for _, v := range term {
			at, found := slices.BinarySearchFunc(v.postings, entry, func(p posting, entry int32) int {
				return cmp.Compare(p.entry, entry)
			})
			if found {
				each[i] = max(each[i], v.postings[at].weight*v.weight)
			}
		}
	}
	return each
}
