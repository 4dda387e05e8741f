package schema

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

const unlimited = math.MaxInt

// digitsPattern matches an integer of 16 digits or more. Only those can be beyond 2^53, where JavaScript starts to round.
const digitsPattern = `^-?[0-9]{16,}$`

// detail says how much of a schema is written.
type detail struct {
	depth         int // levels of objects that keep all their properties
	requiredDepth int // levels below those that keep their required properties
	ownText       int // bytes of the root's description
	nestedText    int // bytes of each other description
	enum          int // values of an enum, past which it is left out
}

func fullDetail() detail {
	return detail{depth: unlimited, ownText: unlimited, nestedText: unlimited, enum: unlimited}
}

// encoder gives up once it has written limit bytes, so that a graph whose
// inlined form is exponential costs no more than any other.
type encoder struct {
	detail
	limit   int
	keepXML bool
	link    func(*Definition) // if set, references are kept and reported

	out     []byte
	inside  []*Definition
	path    []string
	opened  []string // the paths whose structure was left out
	tooDeep bool
}

// Inline returns s as JSON Schema with no references. It writes over buffer, which may be nil, if that has room.
// It reports false, and the text is of no use, if that needs more than limit bytes or s is recursive.
func Inline(buffer []byte, s *Schema, limit int) ([]byte, bool) {
	e := encoder{detail: fullDetail(), limit: limit, keepXML: true, out: buffer[:0]}
	e.schema(s, 0)
	return e.out, !e.full() && e.opened == nil
}

// Link returns s as JSON Schema in which a reference is {"$ref": NAME}, and calls found for each reference.
func Link(s *Schema, found func(*Definition)) string {
	e := encoder{detail: fullDetail(), limit: unlimited, keepXML: true, link: found}
	e.schema(s, 0)
	return string(e.out)
}

func (e *encoder) full() bool { return len(e.out) > e.limit }

func (e *encoder) schema(s *Schema, level int) {
	if e.full() {
		return
	}
	if s.Ref != nil && e.link == nil {
		recursive := slices.Contains(e.inside, s.Ref)
		e.inside = append(e.inside, s.Ref)
		defer func() { e.inside = e.inside[:len(e.inside)-1] }()
		s = s.Resolved()
		if recursive {
			s = e.open(s)
		}
	}
	if level >= e.depth && structured(s) {
		s = e.prune(s, level)
	}

	e.out = append(e.out, '{')
	typed := s.Type != "" && s.Type != Null
	constrained := typed || s.Ref != nil || s.Enum != nil
	if s.Quotable || s.Nullable && constrained {
		e.widened(s, level)
	} else {
		e.keywords(s, level, s.Nullable)
	}
	if len(e.path) == 0 {
		e.text("description", wording.Shorten(s.Description, e.ownText))
	} else {
		e.text("description", wording.Shorten(s.Description, e.nestedText))
	}
	if s.XML != nil && e.keepXML {
		e.xml(s.XML)
	}
	e.out = append(e.out, '}')
}

// widened writes s as the first branch of a union, with a branch for a string of digits and one for null if s admits them.
func (e *encoder) widened(s *Schema, level int) {
	e.member("anyOf", "[{")
	e.keywords(s, level, false)
	e.out = append(e.out, '}')
	if s.Quotable {
		e.out = append(e.out, `,{"type":"string","pattern":"`+digitsPattern+`"}`...)
	}
	if s.Nullable {
		e.out = append(e.out, `,{"type":"null"}`...)
	}
	e.out = append(e.out, ']')
}

// structured reports whether s has more to it than a scalar or a list of scalars.
func structured(s *Schema) bool {
	nests := func(s *Schema) bool {
		if s == nil {
			return false
		}
		s = s.Resolved()
		hasMembers := s.Properties != nil || s.Additional != nil
		return hasMembers || s.AnyOf != nil || s.Items != nil
	}
	holdsNesting := nests(s.Additional) || nests(s.Items)
	return s.Properties != nil || holdsNesting || slices.ContainsFunc(s.AnyOf, nests)
}

// prune returns what is shown of a schema that lies too deep.
func (e *encoder) prune(s *Schema, level int) *Schema {
	if level-e.depth >= e.requiredDepth {
		e.tooDeep = true
		return e.open(s)
	}
	pruned := *s
	pruned.Properties = slices.DeleteFunc(slices.Clone(s.Properties), func(p Property) bool {
		return !slices.Contains(s.Required, p.Name) && len(p.Schema.Resolved().Enum) != 1 // a constant tells a union's branches apart
	})
	if len(pruned.Properties) == len(s.Properties) && s.Additional == nil {
		return s
	}
	e.tooDeep = true
	pruned.Closed = false
	pruned.Additional = nil
	if len(pruned.Properties) == 0 {
		pruned.Properties = nil
	}
	e.noteOpened()
	return &pruned
}

func (e *encoder) noteOpened() {
	path := strings.Join(slices.DeleteFunc(slices.Clone(e.path), func(step string) bool { return step == "" }), ".")
	if !slices.Contains(e.opened, path) {
		e.opened = append(e.opened, path)
	}
}

// open returns a schema that admits any value of the types that s does.
func (e *encoder) open(s *Schema) *Schema {
	e.noteOpened()
	open := &Schema{Description: s.Description, Nullable: s.AdmitsNull()}
	types := s.Types()
	if len(types) == 1 {
		open.Type = types[0]
		if items := s.Items.Types(); len(items) == 1 {
			open.Items = &Schema{Type: items[0], Nullable: s.Items.AdmitsNull()}
		}
		return open
	}
	for _, t := range types {
		open.AnyOf = append(open.AnyOf, &Schema{Type: t})
	}
	return open
}

func (e *encoder) keywords(s *Schema, level int, nullBranch bool) {
	if s.Ref != nil {
		e.link(s.Ref)
		e.text("$ref", s.Ref.Name)
		return
	}
	e.text("type", string(s.Type))
	e.values(s)
	e.text("format", s.Format)
	e.text("pattern", s.Pattern)
	for _, bound := range s.Bounds {
		e.member(bound.Keyword, bound.Value)
	}
	if s.Default != "" {
		e.member("default", s.Default)
	}
	if s.UniqueItems {
		e.member("uniqueItems", "true")
	}
	if s.Items != nil {
		e.member("items", "")
		e.child("", s.Items, level)
	} else if s.Type == Array {
		e.member("items", "{}")
	}
	e.object(s, level)
	if s.AnyOf != nil {
		e.member("anyOf", "[")
		e.branches(s.AnyOf, level)
		if nullBranch {
			e.out = append(e.out, `,{"type":"null"}`...)
		}
		e.out = append(e.out, ']')
	}
}

// values writes an enum or its examples. Of one that is too long, it writes a few as examples.
func (e *encoder) values(s *Schema) {
	keyword := "enum"
	values := s.Enum
	if values == nil {
		keyword = "examples"
		values = s.Examples
	}
	if values != nil && len(values) <= e.enum {
		e.list(keyword, values)
	} else if values != nil && e.enum > 0 {
		e.list("examples", values[:3])
	}
}

// list writes JSON values as an array. It gives up on one that is over the limit by itself, as many tools may share a huge enum.
func (e *encoder) list(keyword string, values []string) {
	e.member(keyword, "[")
	start := len(e.out)
	for i, value := range values {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		e.out = append(e.out, value[:min(len(value), max(e.limit, 0))]...)
		if len(e.out)-start >= e.limit {
			return
		}
	}
	e.out = append(e.out, ']')
}

// branches writes each once: pruning can make several alike.
func (e *encoder) branches(branches []*Schema, level int) {
	var written [][]byte
	for _, branch := range branches {
		before := len(e.out)
		e.out = rawjson.AppendComma(e.out)
		start := len(e.out)
		e.child("", branch, level)
		if e.full() {
			return
		}
		if slices.ContainsFunc(written, func(other []byte) bool { return bytes.Equal(other, e.out[start:]) }) {
			e.out = e.out[:before]
			e.limit-- // so that the limit still bounds the work
		} else {
			written = append(written, e.out[start:])
		}
	}
}

func (e *encoder) object(s *Schema, level int) {
	if s.Properties != nil {
		e.member("properties", "{")
		for _, property := range s.Properties {
			if e.full() {
				return
			}
			e.member(property.Name, "")
			e.child(property.Name, property.Schema, level+1)
		}
		e.out = append(e.out, '}')
	}
	if len(s.Required) > 0 {
		e.member("required", rawjson.Strings(s.Required))
	}
	if s.Closed {
		e.member("additionalProperties", "false")
	} else if s.Additional != nil {
		e.member("additionalProperties", "")
		e.child("", s.Additional, level+1)
	}
}

func (e *encoder) child(step string, s *Schema, level int) {
	e.path = append(e.path, step)
	e.schema(s, level)
	e.path = e.path[:len(e.path)-1]
}

func (e *encoder) xml(x *XML) {
	e.member("xml", "{")
	e.text("name", x.Name)
	e.text("prefix", x.Prefix)
	e.text("namespace", x.Namespace)
	switch {
	case x.Attribute:
		e.member("attribute", "true")
	case x.Wrapped:
		e.member("wrapped", "true")
	case x.Text:
		e.member("text", "true")
	case x.CDATA:
		e.member("cdata", "true")
	case x.NoNode:
		e.member("none", "true")
	}
	e.out = append(e.out, '}')
}

func (e *encoder) member(key, value string) { e.out = append(rawjson.AppendKey(e.out, key), value...) }

func (e *encoder) text(key, text string) {
	if text != "" {
		e.out = rawjson.AppendQuote(rawjson.AppendKey(e.out, key), text)
	}
}
