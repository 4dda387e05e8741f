// Package rank orders operations by how well they answer a request in words.
package rank

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// saturation is BM25's k1: how slowly a term's repeats stop adding to its weight.
const saturation = 2

// Index is an inverted index of operations, scored by BM25F. Make one with [NewIndex]. It is safe for concurrent use.
type Index struct {
	prefix    string
	entries   []entry
	positions map[string]int32     // in entries, by name
	postings  map[string][]posting // by term, in the order of entries
	synonyms  map[string][]string
	objects   map[string]bool // the terms for what the operations act on
	// generalSearches are the searches that need no id, where a request that names something can start.
	generalSearches []int32
}

// posting is what one term weighs in one entry.
type posting struct {
	entry   int32
	weight  float32
	subject float32 // this term's share of the entry's subject
}

// NewIndex indexes operations, whose names start with prefix. It keeps them, so they must not change afterwards.
func NewIndex(prefix string, operations []*catalog.Operation) *Index {
	x := &Index{
		prefix:    prefix,
		positions: make(map[string]int32, len(operations)),
		entries:   make([]entry, len(operations)),
		postings:  map[string][]posting{},
		synonyms:  synonyms(),
		objects:   map[string]bool{},
	}
	for i, op := range operations {
		x.positions[op.Name] = int32(i)
	}
	counter := newTermCounter(prefix)
	for i, op := range operations {
		e := newEntry(op, x.positions)
		if e.object != "" {
			x.objects[e.object] = true
		}
		if e.isGeneralSearch() {
			x.generalSearches = append(x.generalSearches, int32(i))
		}
		counts := counter.count(op)
		for term, count := range counts {
			count.entry = int32(i)
			x.postings[term] = append(x.postings[term], count)
		}
		e.isAboutCaller = counts[self].weight >= 1
		x.entries[i] = e
	}
	x.weighByRarity()
	return x
}

// named returns the position of the operation whose name is the query, with or without the prefix, or noEntry.
func (x *Index) named(query string) int32 {
	name := strings.Trim(query, " \t\r\n\"'`")
	for _, spelling := range []string{name, x.prefix + "_" + name} {
		if position, found := x.positions[spelling]; found {
			return position
		}
	}
	return noEntry
}

// hasWord reports whether any operation has a word. A number counts only in a title or a path, as descriptions are full of them.
func (x *Index) hasWord(word string) bool {
	if rawjson.IsDigits(word) {
		return x.postings[spelling(word)] != nil
	}
	return x.postings[stem(word)] != nil
}

// weighByRarity turns the counts in the postings into BM25 weights.
func (x *Index) weighByRarity() {
	// Sorted, so that sums of floats come out the same each time.
	for _, term := range slices.Sorted(maps.Keys(x.postings)) {
		postings := x.postings[term]
		// A passing mention counts as only a part of an entry that has the term.
		var having float32
		for _, p := range postings {
			having += min(p.weight, 1)
		}
		lacking := float64(len(x.entries)) - float64(having)
		rarity := float32(math.Log(1 + (lacking+0.5)/(float64(having)+0.5)))
		for i := range postings {
			p := &postings[i]
			p.weight = rarity * p.weight / (saturation + p.weight)
			p.subject *= rarity
			x.entries[p.entry].subject += p.subject
		}
	}
}
