package rank

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// field says how much the terms in one part of an operation count.
type field struct {
	weight float32
	// typicalLength is the number of terms past which each one counts for less.
	typicalLength float32
	isSubject     bool
}

// termCounter weighs the terms of operations. It caches the words and schemas that they share.
type termCounter struct {
	prefix  string
	stems   map[string]string
	schemas map[string][]string
	counts  map[string]posting
}

func newTermCounter(prefix string) *termCounter {
	return &termCounter{prefix: prefix, stems: map[string]string{}, schemas: map[string][]string{}, counts: map[string]posting{}}
}

// count returns the weight of each term in op. The next call reuses the map.
func (c *termCounter) count(op *catalog.Operation) map[string]posting {
	var pathWords, argumentNames strings.Builder
	var argumentDetails []string
	for _, segment := range pathtemplate.Segments(op.Route()) {
		pathWords.WriteString(segment.Prefix + " ")
	}
	for _, argument := range op.Arguments {
		if argument.Fixed == "" && argument.Paging == "" {
			argumentNames.WriteString(argument.Name + " ")
			argumentDetails = append(argumentDetails, c.schemaTerms(argument.Schema, argumentWords)...)
		}
	}
	spellings := wording.Words(op.Title + " " + pathWords.String())
	for i, word := range spellings {
		spellings[i] = spelling(word)
	}

	clear(c.counts)
	c.add(field{weight: 1.7, typicalLength: 4, isSubject: true}, c.terms(op.Title))
	c.add(field{weight: 0.15, typicalLength: 8}, spellings)
	c.add(field{weight: 1.2, typicalLength: 4}, c.terms(strings.TrimPrefix(op.Name, c.prefix)+" "+op.Keywords))
	c.add(field{weight: 1.2, typicalLength: 3, isSubject: true}, c.terms(pathWords.String()))
	c.add(field{weight: 0.7, typicalLength: 2}, c.terms(op.Toolset))
	c.add(field{weight: 0.6, typicalLength: 20}, c.terms(strings.TrimPrefix(op.Description, op.Title)))
	c.add(field{weight: 0.5, typicalLength: 8}, c.terms(argumentNames.String()))
	c.add(field{weight: 0.3, typicalLength: 30}, argumentDetails)
	if op.Reads() {
		c.add(field{weight: 0.6, typicalLength: 25}, slices.Clone(c.schemaTerms(op.Output, replyWords)))
	}
	return c.counts
}

// add counts each of a field's terms once. It reorders terms.
func (c *termCounter) add(f field, terms []string) {
	relativeLength := max(float32(len(terms))/f.typicalLength, 0.5)
	weight := f.weight / (0.5 + 0.5*relativeLength)
	slices.Sort(terms)
	for _, term := range slices.Compact(terms) {
		count := c.counts[term]
		count.weight += weight
		if f.isSubject && actionOf(term) == unknown && term != self {
			count.subject = 1
		}
		c.counts[term] = count
	}
}

func (c *termCounter) terms(text string) []string {
	terms := wording.Words(text)
	for i, word := range terms {
		term, known := c.stems[word]
		if !known {
			term = stem(word)
			c.stems[word] = term
		}
		terms[i] = term
	}
	return slices.DeleteFunc(terms, func(term string) bool { return term == "" })
}

// schemaTerms returns the terms of the words that are taken from a schema.
func (c *termCounter) schemaTerms(schema string, words func(gjson.Result) string) []string {
	terms, known := c.schemas[schema]
	if !known {
		terms = c.terms(words(gjson.Parse(schema)))
		slices.Sort(terms)
		terms = slices.Compact(terms)
		c.schemas[schema] = terms
	}
	return terms
}

// argumentWords returns the first of an argument's values and of its properties' names.
func argumentWords(schema gjson.Result) string {
	const (
		valueBytes = 120
		nameBytes  = 240
	)
	return wording.Clip(schema.Get("enum").Raw, valueBytes) + " " + wording.Clip(schema.Get("properties.@keys").Raw, nameBytes)
}

func replyWords(schema gjson.Result) string { return strings.Join(appendFieldNames(nil, schema), " ") }

func appendFieldNames(names []string, schema gjson.Result) []string {
	if items := schema.Get("items"); items.Exists() {
		return appendFieldNames(names, items)
	}
	for name, property := range schema.Get("properties").All() {
		names = append(names, name.Str)
		names = appendFieldNames(names, property)
	}
	return names
}
