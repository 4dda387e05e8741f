// Package argument flattens an operation's parameters and body into a tool's arguments.
package argument

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// inlineBytes is the size above which a schema keeps its references, so that the table does not repeat it.
const inlineBytes = 2500

// Flattener makes the arguments of one document's operations. It is not safe for concurrent use.
type Flattener struct {
	api      *spec.API
	document *load.Document
	cleaner  *prose.Cleaner
	values   *convert.Converter // for what a model gives
	layouts  *convert.Converter // for how XML is written

	odata           bool                   // some operation takes OData's query options
	paths           func() map[string]bool // the document's
	descriptionUses map[string]int         // how many operations have a parameter with each description
	definitions     map[string]string      // those that the arguments so far refer to, by name
	searches        map[*schema.Definition]*markedSearch

	// Operations repeat most of their parameters and fields.
	descriptions map[parameterText]string // as they are shown
	texts        map[string]string        // of inlined schemas, each by itself
	lastInlined  []byte                   // kept for its memory
}

// NewFlattener returns a Flattener for the operations of api, which was read from document.
func NewFlattener(document *load.Document, api *spec.API) *Flattener {
	cleaner := prose.NewCleaner()
	descriptionUses := map[string]int{}
	odata := false
	for _, op := range api.Operations {
		for _, p := range op.Parameters {
			descriptionUses[p.Description]++
			odata = odata || p.Name == "$select" || p.Name == "$expand"
		}
	}
	return &Flattener{
		api:             api,
		document:        document,
		cleaner:         cleaner,
		values:          convert.New(document, convert.Request, api.StrictRefs, cleaner),
		layouts:         convert.New(document, convert.XMLLayout, api.StrictRefs, cleaner),
		odata:           odata,
		paths:           sync.OnceValue(func() map[string]bool { return pathsOf(api) }),
		descriptionUses: descriptionUses,
		definitions:     map[string]string{},
		searches:        map[*schema.Definition]*markedSearch{},
		descriptions:    map[parameterText]string{},
		texts:           map[string]string{},
	}
}

func pathsOf(api *spec.API) map[string]bool {
	paths := map[string]bool{}
	for _, op := range api.Operations {
		paths[op.Path] = true
	}
	return paths
}

// Request is what a call of an operation gives, and how its body is written.
type Request struct {
	Arguments []catalog.Argument // those of the path, then the other parameters, then the body's
	Body      *catalog.Body      // nil if none is sent
	Pages     catalog.Pages      // what the arguments show of how pages are counted
	// EarlierNames has, by the name that x-mcp gives an argument, the one that it would have had.
	EarlierNames map[string]string
}

// draft is an argument whose schema can still change.
type draft struct {
	catalog.Argument
	schema  *schema.Schema
	setting setting
}

// Flatten returns the request of an operation. It fails if the type of a parameter or of the body cannot be known.
// It reports lesser faults, and x-mcp settings that cannot be met, to the document's Problems.
func (f *Flattener) Flatten(source *spec.Operation) (Request, error) {
	parameters, err := f.parameters(source)
	if err != nil {
		return Request{}, err
	}
	body, fields, err := f.body(source)
	if err != nil {
		return Request{}, err
	}
	drafts := mergeOptions(source.Method, parameters, body, fields)
	name(drafts)
	drafts, earlierNames := f.curate(source, drafts)
	if body != nil {
		f.restateRule(source, body, drafts)
		offerSteps(body, drafts)
	}

	request := Request{Body: body, Pages: pages(drafts), EarlierNames: earlierNames}
	request.Arguments = slices.Grow(request.Arguments, len(drafts))
	for _, d := range drafts {
		if d.Key == d.Name {
			d.Key = ""
		}
		if d.Fixed == "" {
			d.Paging = paging(d)
			d.Schema, d.Linked = f.encode(d.schema)
		}
		request.Arguments = append(request.Arguments, d.Argument)
	}
	return request, nil
}

// encode returns a schema as the catalog holds it, and whether that refers to definitions.
func (f *Flattener) encode(s *schema.Schema) (text string, linked bool) {
	var fits bool
	if f.lastInlined, fits = schema.Inline(f.lastInlined, s, inlineBytes); fits {
		return f.shared(f.lastInlined), false
	}
	var pending []*schema.Definition
	found := func(d *schema.Definition) {
		linked = true
		if _, known := f.definitions[d.Name]; !known {
			f.definitions[d.Name] = ""
			pending = append(pending, d)
		}
	}
	text = schema.Link(s, found)
	for i := 0; i < len(pending); i++ {
		f.definitions[pending[i].Name] = schema.Link(pending[i].Schema(), found)
	}
	return text, linked
}

// shared returns text as a string, which is the same one for each argument that has that text.
func (f *Flattener) shared(text []byte) string {
	known, isKnown := f.texts[string(text)]
	if !isKnown {
		known = string(text)
		f.texts[known] = known
	}
	return known
}

// Definitions returns the schemas that the requests made so far refer to, sorted by name.
func (f *Flattener) Definitions() []catalog.Definition {
	var definitions []catalog.Definition
	for _, name := range slices.Sorted(maps.Keys(f.definitions)) {
		definitions = append(definitions, catalog.Definition{Name: name, Schema: f.definitions[name]})
	}
	return definitions
}

// described returns a copy of s with another description, unless that is empty.
func described(s *schema.Schema, description string) *schema.Schema {
	copied := *s
	copied.Description = cmp.Or(description, s.Description)
	return &copied
}
