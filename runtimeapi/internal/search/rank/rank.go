package rank

import (
	"cmp"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// shortlisted is how many of the best matches are weighed against each other.
const shortlisted = 60

// The factors on a score, fitted to the requests in bench/testdata/requests-tuning.tsv.
const (
	properNoun        = 0.6 // a word that is probably a value
	synonym           = 0.6
	uncovered         = 0.55 // none of the operation's subject is in the request
	readForWrite      = 0.35 // or the reverse
	readForCommand    = 0.7
	bareRecord        = 0.7
	otherAction       = 0.65
	unknownAction     = 0.85
	nothingToIdentify = 0.8
	outOfReach        = 0.7 // deprecated, or for administrators
	sameObject        = 1.25
	sameNumber        = 1.25
	spending          = 0.2 // how fast a hit uses up the words that it answers
)

// The share of a hit's score that goes to the supplier of its id, by what the request says of the thing.
const (
	shareNamed      = 0.9
	shareUnnamed    = 0.5
	shareIdentified = 0.2
	shareOfFinder   = 0.8 // of the best hit, to the most fitting search
)

// candidate is an operation with what each term of the request adds to its score.
type candidate struct {
	entry  int32
	factor float32
	parts  []float32
}

// Rank returns up to limit operations, from one toolset if that is given. Beside
// the best matches it puts those that supply the ids which the request lacks.
func (x *Index) Rank(query, toolset string, limit int) []*catalog.Operation {
	r := readRequest(query)
	r.findObject(x.objects)
	terms := x.queryTerms(r)
	scores, covered := make([]float32, len(x.entries)), make([]float32, len(x.entries))
	best, subject := make([]float32, len(x.entries)), make([]float32, len(x.entries))
	for _, variants := range terms {
		for _, v := range variants {
			for _, p := range v.postings {
				if gain := p.weight*v.weight - best[p.entry]; gain > 0 {
					scores[p.entry], best[p.entry] = scores[p.entry]+gain, best[p.entry]+gain
				}
				if gain := p.subject*v.weight - subject[p.entry]; gain > 0 {
					covered[p.entry], subject[p.entry] = covered[p.entry]+gain, subject[p.entry]+gain
				}
			}
		}
		clear(best)
		clear(subject)
	}

	var shortlist []candidate
	for i, score := range scores {
		e := &x.entries[i]
		if score == 0 || toolset != "" && e.op.Toolset != toolset {
			scores[i] = 0
			continue
		}
		factor := e.fit(r, covered[i])
		if e.op.Name == query {
			factor *= 100
		}
		scores[i] *= factor
		if len(shortlist) < shortlisted || scores[i] > scores[shortlist[len(shortlist)-1].entry] {
			at, _ := slices.BinarySearchFunc(shortlist, scores[i],
				func(c candidate, score float32) int { return cmp.Or(cmp.Compare(score, scores[c.entry]), -1) })
			shortlist = slices.Insert(shortlist, at, candidate{entry: int32(i), factor: factor})[:min(len(shortlist)+1, shortlisted)]
		}
	}
	for i := range shortlist {
		shortlist[i].parts = parts(terms, shortlist[i].entry)
	}

	var ranked []*catalog.Operation
	c := composer{Index: x, request: r, toolset: toolset, scores: scores, shortlist: shortlist}
	for _, i := range c.compose(limit) {
		ranked = append(ranked, x.entries[i].op)
	}
	return ranked
}

// variant is a term of the request, or a synonym that counts for less.
type variant struct {
	postings []posting
	weight   float32
}

func (x *Index) queryTerms(r request) (terms [][]variant) {
	var seen []string
	for i, word := range r.words {
		term, weight := stem(word.text), float32(1)
		if word.proper {
			weight = properNoun
		}
		// People write "time off" and "web hook" where APIs write one word.
		if i > 0 {
			if compound := x.postings[stem(r.words[i-1].text+word.text)]; compound != nil {
				terms = append(terms, []variant{{compound, weight}})
			}
		}
		if term == "" || slices.Contains(seen, term) {
			continue
		}
		seen = append(seen, term)
		variants := []variant{{x.postings[term], weight}}
		for _, other := range x.synonyms[term] {
			variants = append(variants, variant{x.postings[other], weight * synonym})
		}
		terms = append(terms, variants, []variant{{x.postings[exactly(word.text)], weight}})
	}
	return terms
}

func parts(terms [][]variant, entry int32) []float32 {
	each := make([]float32, len(terms))
	for i, variants := range terms {
		for _, v := range variants {
			at, found := slices.BinarySearchFunc(v.postings, entry,
				func(p posting, entry int32) int { return cmp.Compare(p.entry, entry) })
			if found {
				each[i] = max(each[i], v.postings[at].weight*v.weight)
			}
		}
	}
	return each
}

// fit favours an operation that does what the request's verb asks, and whose subject the request covers.
func (e *entry) fit(r request, covered float32) float32 {
	factor := float32(1)
	if e.subject > 0 {
		factor = uncovered + (1-uncovered)*covered/e.subject
	}
	switch {
	case r.verb == "" && r.commands && e.action == get:
		factor *= readForCommand
	case r.verb == "" || r.verb == e.action:
	case r.verb == get || e.action == get:
		factor *= readForWrite
	case e.action == "":
		factor *= unknownAction
	default:
		factor *= otherAction
	}
	// With nothing named or identified, "popular films" is a list and not a part of one film.
	if e.ids > 0 && !r.names && !r.identifies {
		factor *= nothingToIdentify
	}
	if r.object != "" && r.object == e.object {
		factor *= sameObject
		if r.many == e.many && e.action == get {
			factor *= sameNumber
		}
	}
	// Whoever names a thing in a sentence seldom wants only its record.
	if e.record && r.names && !r.identifies {
		factor *= bareRecord
	}
	if e.op.Deprecated || !r.mentions("admin") && forAdministrators(e.op) {
		factor *= outOfReach
	}
	return factor
}
