// Package rank orders operations by how well they answer a request in plain words.
package rank

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// saturation is BM25's k1: how slowly a term's repeats stop adding to its weight.
const saturation = 2

// Index is an inverted index, scored by BM25F. It is safe for concurrent use.
type Index struct {
	entries  []entry
	postings map[string][]posting
	synonyms map[string][]string
	objects  map[string]bool
	// finders are the searches that need no id, where a request that names something can start.
	finders []int32
}

type entry struct {
	op     *catalog.Operation
	action string
	// subject is the weight of the terms of its title and path: what a request must mention to mean it.
	subject   float32
	suppliers [][]int32 // for each id that it takes
	// object is the term for what it acts on, and many says that it lists those.
	object   string
	many     bool
	ids      int  // that it requires
	record   bool // it gets one thing by its id
	personal bool // it is about the caller
	searches bool
}

type posting struct {
	entry   int32
	weight  float32
	subject float32 // this term's share of the entry's subject
}

type field struct {
	weight float32
	// typical is the number of terms past which each one counts for less.
	typical float32
	subject bool
}

// NewIndex indexes operations, whose names start with prefix.
func NewIndex(prefix string, operations []*catalog.Operation) *Index {
	x := &Index{entries: make([]entry, len(operations)), postings: map[string][]posting{}, synonyms: synonyms(), objects: map[string]bool{}}
	positions := make(map[string]int32, len(operations))
	for i, op := range operations {
		positions[op.Name] = int32(i)
	}
	b := indexer{stems: map[string]string{}, schemas: map[string][]string{}, counts: map[string]posting{}}
	for i, op := range operations {
		e := &x.entries[i]
		*e = entry{op: op, action: operationAction(op), searches: op.Searches}
		e.record = op.Effect == catalog.Read && strings.HasSuffix(op.Route(), "}") && !e.searches
		e.object, e.many = object(op)
		if e.object != "" {
			x.objects[e.object] = true
		}
		for _, argument := range op.Arguments {
			var offered []int32
			for _, name := range argument.Suppliers {
				if position, found := positions[name]; found {
					offered = append(offered, position)
				}
			}
			if argument.Required && offered != nil {
				e.ids++
			}
			if offered != nil && (argument.Required || len(e.suppliers) == 0) {
				e.suppliers = append(e.suppliers, offered)
			}
		}
		if e.searches && e.ids == 0 && op.Effect == catalog.Read && !op.Deprecated && !forAdministrators(op) {
			x.finders = append(x.finders, int32(i))
		}
		for term, count := range b.count(prefix, op) {
			count.entry, e.personal = int32(i), e.personal || term == self && count.weight >= 1
			x.postings[term] = append(x.postings[term], count)
		}
	}

	// Sorted, so that sums of floats come out the same each time.
	for _, term := range slices.Sorted(maps.Keys(x.postings)) {
		postings := x.postings[term]
		var strong float32
		for _, p := range postings {
			strong += min(p.weight, 1)
		}
		rarity := float32(math.Log(1 + (float64(len(operations))-float64(strong)+0.5)/(float64(strong)+0.5)))
		for i := range postings {
			p := &postings[i]
			p.weight, p.subject = rarity*p.weight/(saturation+p.weight), p.subject*rarity
			x.entries[p.entry].subject += p.subject
		}
	}
	return x
}

// indexer remembers what operations share.
type indexer struct {
	stems   map[string]string
	schemas map[string][]string
	counts  map[string]posting
}

func (b *indexer) terms(text string) []string {
	terms := wording.Words(text)
	for i, word := range terms {
		if _, known := b.stems[word]; !known {
			b.stems[word] = stem(word)
		}
		terms[i] = b.stems[word]
	}
	return slices.DeleteFunc(terms, func(term string) bool { return term == "" || term == who })
}

// count returns the weight of each term in op. The map is reused.
func (b *indexer) count(prefix string, op *catalog.Operation) map[string]posting {
	clear(b.counts)
	add := func(f field, terms []string) {
		weight := f.weight / (0.5 + 0.5*max(float32(len(terms))/f.typical, 0.5))
		slices.Sort(terms)
		for _, term := range slices.Compact(terms) {
			count := b.counts[term]
			count.weight += weight
			if f.subject && actionOf(term) == "" && term != self {
				count.subject = 1
			}
			b.counts[term] = count
		}
	}
	var literals, arguments strings.Builder
	var details []string
	for _, segment := range pathtemplate.Segments(op.Route()) {
		literals.WriteString(segment.Prefix + " ")
	}
	for _, argument := range op.Arguments {
		if argument.Fixed == "" && argument.Paging == "" {
			arguments.WriteString(argument.Name + " ")
			details = append(details, b.remembered(argument.Schema, argumentWords)...)
		}
	}
	add(field{weight: 1.7, typical: 4, subject: true}, b.terms(op.Title))
	spelled := wording.Words(op.Title + " " + literals.String())
	for i, word := range spelled {
		spelled[i] = exactly(word)
	}
	add(field{weight: 0.15, typical: 8}, spelled)
	add(field{weight: 1.2, typical: 4}, b.terms(strings.TrimPrefix(op.Name, prefix)+" "+op.Keywords))
	add(field{weight: 1.2, typical: 3, subject: true}, b.terms(literals.String()))
	add(field{weight: 0.7, typical: 2}, b.terms(op.Toolset))
	add(field{weight: 0.6, typical: 20}, b.terms(strings.TrimPrefix(op.Description, op.Title)))
	add(field{weight: 0.5, typical: 8}, b.terms(arguments.String()))
	add(field{weight: 0.3, typical: 30}, details)
	if op.Effect == catalog.Read {
		add(field{weight: 0.6, typical: 25}, slices.Clone(b.remembered(op.Output, replyWords)))
	}
	return b.counts
}

// remembered returns the terms of a schema, which many operations may share.
func (b *indexer) remembered(schema string, words func(gjson.Result) string) []string {
	terms, known := b.schemas[schema]
	if !known {
		terms = slices.Compact(slices.Sorted(slices.Values(b.terms(words(gjson.Parse(schema))))))
		b.schemas[schema] = terms
	}
	return terms
}

func argumentWords(schema gjson.Result) string {
	const telling = 120
	return wording.Clip(schema.Get("enum").Raw, telling) + " " + wording.Clip(schema.Get("properties.@keys").Raw, 2*telling)
}

func replyWords(schema gjson.Result) string { return strings.Join(fieldNames(schema, nil), " ") }

func fieldNames(schema gjson.Result, names []string) []string {
	if items := schema.Get("items"); items.Exists() {
		return fieldNames(items, names)
	}
	for name, property := range schema.Get("properties").All() {
		names = fieldNames(property, append(names, name.Str))
	}
	return names
}

// operationAction goes by the title's verb, and else by the method.
func operationAction(op *catalog.Operation) string {
	verb, _, _ := strings.Cut(strings.ToLower(op.Title), " ")
	switch said := cmp.Or(actionOf(verb), actionOf(strings.TrimSuffix(verb, "s"))); {
	case op.Effect == catalog.Read:
		return get
	case op.Method == http.MethodDelete:
		return remove
	case said != "":
		return said
	case op.Method == http.MethodPut, op.Method == http.MethodPatch:
		return update
	}
	return ""
}

// object returns the last noun of an operation's path.
func object(op *catalog.Operation) (term string, many bool) {
	single := false
	for _, segment := range slices.Backward(pathtemplate.Segments(op.Route())) {
		for _, word := range slices.Backward(wording.Words(segment.Prefix)) {
			if word != "json" && actionOf(word) == "" {
				return stem(word), !single && (word != wording.Singular(word) || strings.HasPrefix(op.Title, "List"))
			}
		}
		single = single || segment.HasVariable
	}
	return "", false
}

func forAdministrators(op *catalog.Operation) bool { return strings.HasPrefix(op.Path, "/admin") }
