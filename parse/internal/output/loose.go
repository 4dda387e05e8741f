package output

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

// maxBytes bounds one reply's schema. Outer levels come first.
const maxBytes = 1500

// loose is a node of an output schema, and the schemas that it stands for.
type loose struct {
	outer      *loose
	name       string
	kind       schema.Type
	source     *schema.Schema
	items      *loose
	properties []*loose
}

// repeats reports whether l is a named schema inside itself.
func (l *loose) repeats() bool {
	for outer := l.outer; outer != nil && l.source.Ref != nil; outer = outer.outer {
		if outer.source.Ref == l.source.Ref {
			return true
		}
	}
	return false
}

func newLoose(outer *loose, name string, source *schema.Schema) *loose {
	l := &loose{outer: outer, name: name, source: cmp.Or(source, &schema.Schema{})}
	if s := source.Resolved(); s.AnyOf == nil {
		l.kind = s.Type
	} else if types := source.Types(); len(types) == 1 {
		l.kind = types[0]
	}
	if l.kind == schema.Null {
		l.kind = ""
	}
	return l
}

func (l *loose) bytes() int {
	if l.kind == "" {
		return len(l.name) + len(`"":{},`)
	}
	return len(l.name) + len(l.kind) + len(`"":{"type":["","null"]},`) + strings.Count(string(l.kind), "array")*len(`,"items":{}`)
}

// loosen expands a schema breadth first, for as long as there is room.
func loosen(s *schema.Schema) string {
	root := newLoose(nil, "", s)
	room := maxBytes
	for queue := []*loose{root}; len(queue) > 0 && room > 0; queue = queue[1:] {
		l := queue[0]
		// A list's items count as its own level, so that its rows come before other objects' detail.
		for l.kind == schema.Array && l.items == nil && room > 0 {
			l.items = newLoose(l, "", gather(l.source, func(s *schema.Schema) *schema.Schema { return s.Items }))
			l, room = l.items, room-l.items.bytes()
		}
		if l.kind != schema.Object || l.repeats() {
			continue
		}
		room -= len(`,"properties":{}`)
		for _, alternative := range l.source.Alternatives() {
			for _, property := range alternative.Properties {
				if room <= 0 || slices.ContainsFunc(l.properties, func(p *loose) bool { return p.name == property.Name }) ||
					linkField(property.Name) {
					continue
				}
				child := newLoose(l, property.Name,
					gather(l.source, func(s *schema.Schema) *schema.Schema { return s.Property(property.Name) }))
				l.properties, room = append(l.properties, child), room-child.bytes()
			}
		}
		for _, kind := range []schema.Type{schema.Array, schema.Object} {
			for _, child := range l.properties {
				if child.kind == kind {
					queue = append(queue, child)
				}
			}
		}
	}
	return string(root.append(nil))
}

// linkField reports whether a field is one of the many links to the API itself that crowd out its data.
func linkField(name string) bool {
	return strings.HasSuffix(name, "_url") &&
		!slices.Contains([]string{"html_url", "web_url", "image_url", "download_url", "next_url"}, name)
}

// gather returns the union of one part of each of s's alternatives.
func gather(s *schema.Schema, part func(*schema.Schema) *schema.Schema) *schema.Schema {
	if resolved := s.Resolved(); resolved.AnyOf == nil {
		return part(resolved)
	}
	var parts []*schema.Schema
	for _, alternative := range s.Alternatives() {
		if found := part(alternative); found != nil {
			parts = append(parts, found)
		}
	}
	return &schema.Schema{AnyOf: parts}
}

func (l *loose) append(out []byte) []byte {
	if l == nil || l.kind == "" {
		return append(out, "{}"...)
	}
	out = append(append(append(out, `{"type":["`...), l.kind...), `","null"]`...)
	if l.kind == schema.Array {
		out = l.items.append(append(out, `,"items":`...))
	}
	if l.properties != nil {
		out = append(out, `,"properties":{`...)
		for _, property := range l.properties {
			out = property.append(rawjson.AppendKey(out, property.name))
		}
		out = append(out, '}')
	}
	return append(out, '}')
}
