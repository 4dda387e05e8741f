package convert

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// omits reports whether a property never travels in this direction.
func (c *Converter) omits(property *tree.Node, depth int) bool {
	keyword := "readOnly"
	if c.use == Reply {
		keyword = "writeOnly"
	}
	if own := property.Get(keyword); own != nil || property.Is(tree.Bool) {
		return own.True() || property.False()
	}
	if c.use != Reply && isOnlyRead(property) {
		return true
	}
	const deepestWrapper = 4
	if load.Ref(property) != nil && depth < deepestWrapper {
		return c.omits(c.target(property), depth+1)
	}
	for part := range property.Get("allOf").Items {
		// A read-only base says nothing of what extends it.
		isBase := depth > 0 && load.Ref(part) != nil
		if depth < deepestWrapper && !isBase && c.omits(part, depth+1) {
			return true
		}
	}
	return false
}

func (c *Converter) omitted(property *tree.Node) schema.Omitted {
	return schema.Omitted{Name: property.Key, Schema: func() *schema.Schema { return c.property(property) }}
}

// mergeOmitted returns the properties that either schema omits, less those that b declares anew and requires.
func mergeOmitted(a, b *schema.Schema) []schema.Omitted {
	if a.Omitted == nil {
		return b.Omitted
	}
	byB := omittedNames(b)
	required := setOf(b.Required)
	merged := slices.DeleteFunc(slices.Clone(a.Omitted), func(o schema.Omitted) bool {
		return byB[o.Name] || required[o.Name] && b.Property(o.Name) != nil
	})
	return append(merged, b.Omitted...)
}

func omittedNames(s *schema.Schema) map[string]bool {
	names := make(map[string]bool, len(s.Omitted))
	for _, omitted := range s.Omitted {
		names[omitted.Name] = true
	}
	return names
}

// dropOmitted removes the omitted properties from a merged schema.
//
// In a request, an object that would have none left points to something that exists, as {id, type} does.
// It keeps those that it requires. They stay in Omitted, so that a schema which adds others to it drops them after all.
func (c *Converter) dropOmitted(s *schema.Schema) {
	dropped := omittedNames(s)
	hasOthers := slices.ContainsFunc(s.Properties, func(p schema.Property) bool { return !dropped[p.Name] })
	onlyPoints := !hasOthers && s.AnyOf == nil && s.Additional == nil
	if onlyPoints && c.use != Reply {
		required := setOf(s.Required)
		var kept []schema.Property
		for _, omitted := range s.Omitted {
			if required[omitted.Name] {
				kept = append(kept, schema.Property{Name: omitted.Name, Schema: omitted.Schema()})
				delete(dropped, omitted.Name)
			}
		}
		s.Properties = c.mergeProperties(kept, s.Properties)
	}
	s.Required = slices.DeleteFunc(slices.Clone(s.Required), func(name string) bool { return dropped[name] })
	s.Properties = slices.DeleteFunc(slices.Clone(s.Properties), func(p schema.Property) bool { return dropped[p.Name] })
}
