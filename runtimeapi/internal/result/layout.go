package result

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

// Layout is a loose output schema: names and types, all optional and nullable. A nil one admits anything.
type Layout struct {
	// These say which kinds of value it admits, besides null.
	strings, booleans, integers, fractions, arrays, objects bool

	properties []property     // in the document's order
	positions  map[string]int // in properties, by name
	items      *Layout
}

type property struct {
	start  string // of its member in an object, as in "name":
	layout *Layout
}

// NewLayout reads an operation's output schema.
func NewLayout(text string) *Layout {
	if text == "" {
		return nil
	}
	node := gjson.Parse(text)
	types := node.Get("type").Array()
	admits := func(t schema.Type) bool {
		return len(types) == 0 || slices.ContainsFunc(types, func(name gjson.Result) bool { return name.Str == string(t) })
	}
	l := &Layout{
		strings:   admits(schema.String),
		booleans:  admits(schema.Boolean),
		integers:  admits(schema.Integer) || admits(schema.Number),
		fractions: admits(schema.Number),
		arrays:    admits(schema.Array),
		objects:   admits(schema.Object),
		positions: map[string]int{},
		items:     NewLayout(node.Get("items").Raw),
	}
	for name, described := range node.Get("properties").AllRaw() {
		l.positions[name] = len(l.properties)
		l.properties = append(l.properties, property{start: rawjson.Quote(name) + ":", layout: NewLayout(described)})
	}
	return l
}

// admits reports whether valid, compact JSON fits the layout.
func (l *Layout) admits(data string) bool {
	if l == nil {
		return true
	}
	_, fits := l.read(data, 0)
	return fits
}

// read checks the value that starts at an offset, and returns where it ends. Each byte is read once, however deep it lies.
func (l *Layout) read(data string, start int) (end int, fits bool) {
	if l == nil {
		return rawjson.ValueEnd(data, start), true
	}
	switch data[start] {
	case '"':
		return rawjson.StringEnd(data, start), l.strings
	case 'n':
		return start + len("null"), true
	case 't':
		return start + len("true"), l.booleans
	case 'f':
		return start + len("false"), l.booleans
	case '{':
		return l.readObject(data, start)
	case '[':
		return l.readArray(data, start)
	}
	end = rawjson.ValueEnd(data, start)
	return end, l.fractions || l.integers && schema.TypeOf(data[start:end]) == schema.Integer
}

func (l *Layout) readObject(data string, start int) (end int, fits bool) {
	if !l.objects || l.properties == nil {
		return rawjson.ValueEnd(data, start), l.objects
	}
	next := 0 // APIs mostly write members in the document's order, so most names need no looking up
	for end = start + len("{"); data[end] != '}'; {
		end = afterComma(data, end)
		var value *Layout
		if next < len(l.properties) && strings.HasPrefix(data[end:], l.properties[next].start) {
			value = l.properties[next].layout
			end += len(l.properties[next].start)
			next++
		} else {
			nameEnd := rawjson.StringEnd(data, end)
			if position, found := l.positions[unquote(data[end:nameEnd])]; found {
				value = l.properties[position].layout
				next = position + 1
			}
			end = nameEnd + len(":")
		}
		if end, fits = value.read(data, end); !fits {
			return end, false
		}
	}
	return end + len("}"), true
}

func (l *Layout) readArray(data string, start int) (end int, fits bool) {
	if !l.arrays || l.items == nil {
		return rawjson.ValueEnd(data, start), l.arrays
	}
	for end = start + len("["); data[end] != ']'; {
		if end, fits = l.items.read(data, afterComma(data, end)); !fits {
			return end, false
		}
	}
	return end + len("]"), true
}

func unquote(name string) string {
	if strings.Contains(name, `\`) {
		return gjson.Parse(name).Str
	}
	return name[1 : len(name)-1]
}

func afterComma(data string, offset int) int {
	if data[offset] == ',' {
		return offset + 1
	}
	return offset
}
