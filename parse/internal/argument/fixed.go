package argument

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// fix applies x-mcp's fixed values, which may name an argument as the model or as the API knows it.
// One that names a member of the whole body becomes a further draft.
func (f *Flattener) fix(source *spec.Operation, drafts []*draft) []*draft {
	for value := range source.Settings.Fixed.Members {
		i := slices.IndexFunc(drafts, func(d *draft) bool { return d.Name == value.Key })
		if i < 0 {
			i = slices.IndexFunc(drafts, func(d *draft) bool { return d.Key == value.Key })
		}
		whole := slices.IndexFunc(drafts, func(d *draft) bool { return d.In == catalog.WholeBody })
		switch {
		case i >= 0 && drafts[i].In == catalog.Path && value.Is(tree.Null):
			f.document.Problems.Fail(value.Errorf("x-mcp fixes %q as null, but the path of %s needs a value", value.Key, source.Label()))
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
