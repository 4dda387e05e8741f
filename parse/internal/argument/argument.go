// Package argument flattens an operation's parameters and body into a tool's arguments.
package argument

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// inlineBytes is the size above which a schema keeps its references, so that the table does not repeat it.
const inlineBytes = 2500

// Flattener makes the arguments of one document's operations. It is not safe for concurrent use.
type Flattener struct {
	api       *spec.API
	document  *load.Document
	cleaner   *prose.Cleaner
	json, xml *convert.Converter
	shared    map[string]int    // how many operations have a parameter with each description
	linked    map[string]string // the definitions that arguments refer to
}

// NewFlattener returns a Flattener.
func NewFlattener(document *load.Document, api *spec.API) *Flattener {
	cleaner := prose.NewCleaner()
	shared := map[string]int{}
	for _, op := range api.Operations {
		for _, p := range op.Parameters {
			shared[p.Description]++
		}
	}
	return &Flattener{
		shared: shared, api: api, document: document, cleaner: cleaner, linked: map[string]string{},
		json: convert.New(document, convert.Request, api.StrictRefs, cleaner),
		xml:  convert.New(document, convert.XMLRequest, api.StrictRefs, cleaner),
	}
}

// draft is an argument whose schema can still change.
type draft struct {
	catalog.Argument
	schema *schema.Schema
}

// Flatten fills in op's arguments and body. It fails if the request cannot be known.
func (f *Flattener) Flatten(source *spec.Operation, op *catalog.Operation) error {
	drafts, err := f.parameters(source, op)
	if err != nil {
		return err
	}
	fields, err := f.body(source, op)
	if err != nil {
		return err
	}
	drafts = append(drafts, fields...)
	name(drafts)
	drafts = f.fix(source, drafts)
	for _, d := range drafts {
		if d.Key == d.Name {
			d.Key = ""
		}
		if d.Fixed == "" {
			d.Paging, d.Schema = paging(d), f.encode(d.schema)
		}
		op.Arguments = append(op.Arguments, d.Argument)
	}
	return nil
}

// name gives each argument a safe name of its own. In a clash the path keeps its
// name, then the body, query, header and cookie; a name that was safe as it stood comes first.
func name(drafts []*draft) {
	precedence := []catalog.Location{
		catalog.Path, catalog.WholeBody, catalog.Field, catalog.Query, catalog.QueryString, catalog.Header, catalog.Cookie,
	}
	altered := func(d *draft) bool { return d.Name != d.Key && d.In != catalog.Path }
	for _, d := range drafts {
		d.Name = naming.Argument(cmp.Or(d.Name, d.Key))
	}
	ordered := slices.SortedStableFunc(slices.Values(drafts), func(a, b *draft) int {
		return cmp.Or(cmp.Compare(slices.Index(precedence, a.In), slices.Index(precedence, b.In)), falseFirst(altered(a), altered(b)))
	})
	taken := make(map[string]bool, len(drafts))
	var losers []*draft
	for _, d := range ordered {
		if taken[d.Name] {
			losers = append(losers, d)
		}
		taken[d.Name] = true
	}
	for _, d := range losers {
		place := strings.Replace(string(d.In), string(catalog.Field), "body", 1)
		base := place + "_" + d.Name
		d.Name = naming.Argument(base)
		for n := 2; taken[d.Name]; n++ {
			d.Name = naming.Argument(base + "_" + strconv.Itoa(n))
		}
		taken[d.Name] = true
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// fix applies x-mcp's fixed values, which may name an argument as the model or as the API knows it.
func (f *Flattener) fix(source *spec.Operation, drafts []*draft) []*draft {
	for value := range source.Settings.Fixed.Members {
		i := slices.IndexFunc(drafts, func(d *draft) bool { return d.Name == value.Key })
		if i < 0 {
			i = slices.IndexFunc(drafts, func(d *draft) bool { return d.Key == value.Key })
		}
		whole := slices.IndexFunc(drafts, func(d *draft) bool { return d.In == catalog.WholeBody })
		switch {
		case i >= 0:
			drafts[i].Fixed = value.JSON()
		case whole >= 0 && mayHold(drafts[whole].schema, value.Key):
			drafts[whole].schema = without(drafts[whole].schema, value.Key, 0)
			drafts = append(drafts, &draft{Argument: catalog.Argument{Name: value.Key, In: catalog.Field, Fixed: value.JSON()}})
		default:
			f.document.Problems.Fail(value.Errorf("x-mcp fixes %q, which is not an argument of %s", value.Key, source.Label()))
		}
	}
	return drafts
}

// mayHold reports whether s is an object that declares a property, or takes any.
func mayHold(s *schema.Schema, name string) bool {
	return slices.Contains(s.Types(), schema.Object) && (s.Member(name) != nil || s.Resolved().Additional != nil)
}

// without returns an object's schema less one property, in each of its branches too.
func without(s *schema.Schema, name string, depth int) *schema.Schema {
	const deepestUnion = 3
	copied := *s.Resolved()
	copied.Properties = slices.DeleteFunc(slices.Clone(copied.Properties), func(p schema.Property) bool { return p.Name == name })
	copied.Required = slices.DeleteFunc(slices.Clone(copied.Required), func(required string) bool { return required == name })
	if depth < deepestUnion {
		copied.AnyOf = slices.Clone(copied.AnyOf)
		for i, branch := range copied.AnyOf {
			copied.AnyOf[i] = without(branch, name, depth+1)
		}
	}
	return &copied
}

func (f *Flattener) encode(s *schema.Schema) string {
	if text, fits := schema.Inline(s, inlineBytes); fits {
		return text
	}
	var pending []*schema.Definition
	found := func(d *schema.Definition) {
		if _, known := f.linked[d.Name]; !known {
			f.linked[d.Name], pending = "", append(pending, d)
		}
	}
	text := schema.Link(s, found)
	for i := 0; i < len(pending); i++ {
		f.linked[pending[i].Name] = schema.Link(pending[i].Schema(), found)
	}
	return text
}

// Definitions returns the schemas that the arguments made so far refer to.
func (f *Flattener) Definitions() (definitions []catalog.Definition) {
	for _, name := range slices.Sorted(maps.Keys(f.linked)) {
		definitions = append(definitions, catalog.Definition{Name: name, Schema: f.linked[name]})
	}
	return definitions
}

// described returns a copy of s with another description, unless that is empty.
func described(s *schema.Schema, description string) *schema.Schema {
	copied := *s
	copied.Description = cmp.Or(description, s.Description)
	return &copied
}
