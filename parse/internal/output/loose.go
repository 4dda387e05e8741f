package output

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

// maxBytes bounds one reply's schema. Outer levels come first.
const maxBytes = 1500

// loose is a node of an output schema, and the schemas that it stands for.
type loose struct {
	outer *loose
	name  string
	kind  schema.Type
	// mayBeString marks a number that may be too large for JavaScript, and so may reach the model as a string.
	mayBeString bool
	source      *schema.Schema
	items       *loose
	properties  []*loose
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
	if source == nil {
		source = &schema.Schema{}
	}
	l := &loose{outer: outer, name: name, source: source}
	if s := target(source); s.AnyOf == nil {
		l.kind = s.Type
		l.mayBeString = mayBeLarge(s)
	} else if types := source.Types(); len(types) == 1 {
		l.kind = types[0]
		l.mayBeString = slices.ContainsFunc(source.Alternatives(), mayBeLarge)
	}
	if l.kind == schema.Null {
		l.kind = ""
	}
	return l
}

// target follows a reference. Unlike Resolved it makes no copy, as an output schema keeps nothing that stands beside one.
func target(s *schema.Schema) *schema.Schema {
	if s.Ref != nil {
		return s.Ref.Schema()
	}
	return s
}

func isNumeric(t schema.Type) bool { return t == schema.Integer || t == schema.Number }

// mayBeLarge reports whether s is a number that may be an integer beyond 2^53.
func mayBeLarge(s *schema.Schema) bool {
	if !isNumeric(s.Type) {
		return false
	}
	switch s.Format {
	case "int8", "int16", "int32", "uint8", "uint16", "uint32", "float", "double":
		return false
	}
	if s.Enum != nil {
		return slices.ContainsFunc(s.Enum, isLarge)
	}
	hasMaximum := false
	for _, bound := range s.Bounds {
		if isLarge(bound.Value) {
			return true
		}
		hasMaximum = hasMaximum || bound.Keyword == "maximum" || bound.Keyword == "exclusiveMaximum"
	}
	return !hasMaximum
}

func isLarge(number string) bool { return math.Abs(gjson.Parse(number).Num) >= 1<<53 }

// otherTypes returns the types that follow the documented one in l's list of types.
func (l *loose) otherTypes() string {
	if l.mayBeString {
		return `"string","null"`
	}
	return `"null"`
}

// bytes returns the size of l as a property, without what is inside it.
func (l *loose) bytes() int {
	if l.kind == "" {
		return len(l.name) + len(`"":{},`)
	}
	size := len(l.name) + len(`"":{"type":["",]},`) + len(l.kind) + len(l.otherTypes())
	if l.kind == schema.Array {
		size += len(`,"items":{}`)
	}
	return size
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
			l = l.items
			room -= l.bytes()
		}
		if l.kind != schema.Object || l.repeats() {
			continue
		}
		room = l.addProperties(room)
		for _, kind := range []schema.Type{schema.Array, schema.Object} {
			for _, child := range l.properties {
				if child.kind == kind {
					queue = append(queue, child)
				}
			}
		}
	}
	return string(root.append(make([]byte, 0, root.bytes()+maxBytes-room)))
}

// addProperties gives an object its properties until room runs out, and returns the room that is left.
func (l *loose) addProperties(room int) int {
	room -= len(`,"properties":{}`)
	for _, alternative := range l.source.Alternatives() {
		for _, property := range alternative.Properties {
			if room <= 0 {
				return room
			}
			isAdded := slices.ContainsFunc(l.properties, func(p *loose) bool { return p.name == property.Name })
			if isAdded || linkField(property.Name) {
				continue
			}
			source := gather(l.source, func(s *schema.Schema) *schema.Schema { return s.Property(property.Name) })
			child := newLoose(l, property.Name, source)
			l.properties = append(l.properties, child)
			room -= child.bytes()
		}
	}
	return room
}

// linkField reports whether a field is one of the many links to the API itself that crowd out its data.
func linkField(name string) bool {
	return strings.HasSuffix(name, "_url") &&
		!slices.Contains([]string{"html_url", "web_url", "image_url", "download_url", "next_url"}, name)
}

// gather returns the union of one part of each of s's alternatives.
func gather(s *schema.Schema, part func(*schema.Schema) *schema.Schema) *schema.Schema {
	if resolved := target(s); resolved.AnyOf == nil {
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
	out = append(out, `{"type":["`...)
	out = append(out, l.kind...)
	out = append(out, `",`...)
	out = append(out, l.otherTypes()...)
	out = append(out, ']')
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
