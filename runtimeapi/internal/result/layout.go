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
	types      []schema.Type // none is any
	properties map[string]*Layout
	items      *Layout
}

// NewLayout reads an operation's output schema.
func NewLayout(text string) *Layout {
	if text == "" {
		return nil
	}
	node := gjson.Parse(text)
	l := &Layout{properties: map[string]*Layout{}, items: NewLayout(node.Get("items").Raw)}
	for _, name := range node.Get("type").Array() {
		l.types = append(l.types, schema.Type(name.Str))
	}
	for name, property := range node.Get("properties").AllRaw() {
		l.properties[name] = NewLayout(property)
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
	switch {
	case l == nil:
		return rawjson.ValueEnd(data, start), true
	case data[start] == '{' && len(l.properties) > 0:
		end, fits = l.readMembers(data, start)
	case data[start] == '[' && l.items != nil:
		end, fits = l.readItems(data, start)
	default:
		end = rawjson.ValueEnd(data, start)
		fits = true
	}
	return end, fits && l.admitsType(data[start:end])
}

func (l *Layout) admitsType(value string) bool {
	return l.types == nil || value == "null" || slices.ContainsFunc(l.types, func(t schema.Type) bool { return t.Admits(value) })
}

func (l *Layout) readMembers(data string, start int) (end int, fits bool) {
	for end = start + len("{"); data[end] != '}'; {
		keyStart := afterComma(data, end)
		keyEnd := rawjson.ValueEnd(data, keyStart)
		key := data[keyStart+1 : keyEnd-1]
		if strings.Contains(key, `\`) {
			key = gjson.Parse(data[keyStart:keyEnd]).Str
		}
		if end, fits = l.properties[key].read(data, keyEnd+len(":")); !fits {
			return end, false
		}
	}
	return end + len("}"), true
}

func (l *Layout) readItems(data string, start int) (end int, fits bool) {
	for end = start + len("["); data[end] != ']'; {
		if end, fits = l.items.read(data, afterComma(data, end)); !fits {
			return end, false
		}
	}
	return end + len("]"), true
}

func afterComma(data string, offset int) int {
	if data[offset] == ',' {
		return offset + 1
	}
	return offset
}
