package result

import (
	"slices"

	"github.com/tidwall/gjson"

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

func (l *Layout) admits(value string) bool {
	if l == nil || value == "null" {
		return true
	}
	if l.types != nil && !slices.ContainsFunc(l.types, func(t schema.Type) bool { return t.Admits(value) }) {
		return false
	}
	if len(l.properties) == 0 && l.items == nil {
		return true
	}
	for key, member := range (gjson.Result{Type: gjson.JSON, Raw: value}).AllRaw() {
		if !l.items.admits(member) || !l.properties[key].admits(member) {
			return false
		}
	}
	return true
}
