package member

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Without returns s less the member at a path that Find has returned. s itself does not change.
func Without(s *schema.Schema, path []string) *schema.Schema {
	return Replace(s, path, func(*schema.Schema) *schema.Schema { return nil })
}

// Replace returns s with what change makes of the member at a path that Find has returned, in every branch and item.
// If change returns nil, the member is removed. s itself does not change.
func Replace(s *schema.Schema, path []string, change func(*schema.Schema) *schema.Schema) *schema.Schema {
	keys := slices.DeleteFunc(slices.Clone(path), func(step string) bool { return step == catalog.EachItem })
	e := editor{change: change, edited: map[visit]*schema.Schema{}}
	return e.edit(s, keys)
}

type editor struct {
	change func(*schema.Schema) *schema.Schema
	edited map[visit]*schema.Schema
}

// visit is a named schema with the number of keys that are left to follow in it.
type visit struct {
	definition *schema.Definition
	keysLeft   int
}

// edit returns s itself if nothing in it changes, so that references stay references.
func (e editor) edit(s *schema.Schema, keys []string) *schema.Schema {
	switch {
	case s == nil:
		return nil
	case len(keys) == 0:
		return e.change(s)
	case s.Ref != nil:
		return e.editNamed(s, keys)
	}
	copied := *s
	copied.Items = e.edit(s.Items, keys)
	copied.AnyOf = slices.Clone(s.AnyOf)
	for i, branch := range s.AnyOf {
		copied.AnyOf[i] = e.edit(branch, keys)
	}
	e.editMembers(&copied, keys)

	sameMembers := slices.Equal(copied.Properties, s.Properties) && len(copied.Required) == len(s.Required)
	sameOthers := copied.Items == s.Items && copied.Additional == s.Additional && slices.Equal(copied.AnyOf, s.AnyOf)
	if sameMembers && sameOthers {
		return s
	}
	return &copied
}

func (e editor) editNamed(s *schema.Schema, keys []string) *schema.Schema {
	target := s.Ref.Schema()
	at := visit{s.Ref, len(keys)}
	if e.edited[at] == nil {
		e.edited[at] = target // what a union or a list that holds itself finds
		e.edited[at] = e.edit(target, keys)
	}
	edited := e.edited[at]
	if edited == target {
		return s
	}
	reference := *s
	reference.Ref = &schema.Definition{Schema: func() *schema.Schema { return edited }}
	return reference.Resolved()
}

func (e editor) editMembers(object *schema.Schema, keys []string) {
	matches := func(name string) bool { return name == keys[0] || keys[0] == rawjson.AnyKey }
	if keys[0] == rawjson.AnyKey && len(keys) > 1 {
		object.Additional = e.edit(object.Additional, keys[1:])
	}
	object.Properties = slices.Clone(object.Properties)
	for i, property := range object.Properties {
		if matches(property.Name) {
			object.Properties[i].Schema = e.edit(property.Schema, keys[1:])
		}
	}
	object.Properties = slices.DeleteFunc(object.Properties, func(p schema.Property) bool { return p.Schema == nil })
	if len(keys) == 1 && e.change(&schema.Schema{}) == nil {
		object.Required = slices.DeleteFunc(slices.Clone(object.Required), matches)
	}
}
