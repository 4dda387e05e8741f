package schema

import (
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Decoder reads the schemas of one catalog. It is safe for concurrent use.
type Decoder struct {
	texts []catalog.Definition

	mu          sync.Mutex
	definitions map[string]*Definition
}

// NewDecoder returns a Decoder that resolves references among definitions, which are sorted by name.
func NewDecoder(definitions []catalog.Definition) *Decoder {
	return &Decoder{texts: definitions, definitions: map[string]*Definition{}}
}

// Decode reads what Inline or Link wrote. It returns a new Schema, and reads a definition only when that is first resolved.
func (d *Decoder) Decode(text string) *Schema { return d.decode(gjson.Parse(text)) }

func (d *Decoder) decode(node gjson.Result) *Schema {
	s := &Schema{}
	for key, value := range node.All() {
		d.keyword(s, key.Str, value)
	}
	return foldUnion(s)
}

// foldUnion turns the branches that the encoder wrote for Nullable and Quotable back into those fields.
func foldUnion(s *Schema) *Schema {
	dropLast := func(is func(*Schema) bool) bool {
		last := len(s.AnyOf) - 1
		if last < 1 || !is(s.AnyOf[last]) {
			return false
		}
		s.AnyOf = s.AnyOf[:last]
		return true
	}
	s.Nullable = dropLast(func(branch *Schema) bool { return branch.Type == Null })
	quotable := len(s.AnyOf) == 2 && s.AnyOf[0].Type == Integer &&
		dropLast(func(branch *Schema) bool { return branch.Pattern == digitsPattern })
	if len(s.AnyOf) != 1 || !s.Nullable && !quotable {
		return s
	}
	only := s.AnyOf[0]
	only.Description = s.Description
	only.Nullable = s.Nullable
	only.Quotable = quotable
	only.XML = s.XML
	return only
}

func (d *Decoder) keyword(s *Schema, keyword string, value gjson.Result) {
	switch keyword {
	case "$ref":
		s.Ref = d.definition(value.Str)
	case "type":
		s.Type = Type(value.Str)
	case "description":
		s.Description = value.Str
	case "enum":
		s.Enum = slices.Collect(value.ValuesRaw())
	case "examples":
		s.Examples = slices.Collect(value.ValuesRaw())
	case "default":
		s.Default = value.Raw
	case "format":
		s.Format = value.Str
	case "pattern":
		s.Pattern = value.Str
	case "uniqueItems":
		s.UniqueItems = value.Bool()
	case "items":
		s.Items = d.decode(value)
	case "properties":
		for name, property := range value.All() {
			s.Properties = append(s.Properties, Property{Name: name.Str, Schema: d.decode(property)})
		}
	case "required":
		for name := range value.Values() {
			s.Required = append(s.Required, name.Str)
		}
	case "additionalProperties":
		s.Closed = value.Type == gjson.False
		if !s.Closed {
			s.Additional = d.decode(value)
		}
	case "anyOf":
		for branch := range value.Values() {
			s.AnyOf = append(s.AnyOf, d.decode(branch))
		}
	case "xml":
		s.XML = &XML{
			XMLName:   catalog.XMLName{Name: value.Get("name").Str, Prefix: value.Get("prefix").Str, Namespace: value.Get("namespace").Str},
			Attribute: value.Get("attribute").Bool(),
			Wrapped:   value.Get("wrapped").Bool(),
			Text:      value.Get("text").Bool(),
			CDATA:     value.Get("cdata").Bool(),
			NoNode:    value.Get("none").Bool(),
		}
	default:
		s.Bounds = append(s.Bounds, Bound{keyword, value.Raw})
	}
}

func (d *Decoder) definition(name string) *Definition {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.definitions[name] == nil {
		d.definitions[name] = &Definition{Name: name, Schema: sync.OnceValue(func() *Schema {
			i, _ := slices.BinarySearchFunc(d.texts, name,
				func(d catalog.Definition, name string) int { return strings.Compare(d.Name, name) })
			return d.Decode(d.texts[i].Schema)
		})}
	}
	return d.definitions[name]
}
