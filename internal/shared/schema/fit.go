package schema

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// MaxBytes is the size of input schema that every major client takes.
const MaxBytes = 16000

// PreferredBytes is the size of input schema above which Codex, by default, strips every description.
const PreferredBytes = 5000

// longestEnum is the most values that an enum keeps in a schema that has to be pruned.
const longestEnum = 60

// Fitted is a schema as a model sees it: portable, and with no references.
type Fitted struct {
	Text   string
	Opened []string // paths below it whose structure is left out; "" is the schema itself

	tooDeep bool
}

// Fit makes a catalog's schemas portable, within budget bytes in all. It shortens nested descriptions first,
// and then opens up the deepest levels. linked says that some of texts have references.
// If none has and all fit, they are returned as they are, without being decoded.
func (d *Decoder) Fit(texts []string, linked bool, budget int) []Fitted {
	fitted := make([]Fitted, len(texts))
	for i, text := range texts {
		fitted[i].Text = text
	}
	if !linked && size(fitted) <= budget {
		return fitted
	}
	return Fit(d.decodeAll(texts), budget)
}

// ShedDescriptions fits a catalog's schemas within budget bytes in all, with their whole structure and the start of
// each one's own description. Nested descriptions go first. It reports false if the structure leaves too little room.
func (d *Decoder) ShedDescriptions(texts []string, budget int) ([]Fitted, bool) {
	schemas := d.decodeAll(texts)
	for _, text := range []struct{ own, nested int }{{unlimited, 120}, {unlimited, 0}, {400, 0}, {150, 0}} {
		try := fullDetail()
		try.ownText = text.own
		try.nestedText = text.nested
		if fitted, fits := fitAll(schemas, try, budget); fits {
			return fitted, true
		}
	}
	return nil, false
}

// StructureBytes returns the size that an encoded schema would have with no descriptions. It is far quicker than decoding it.
func StructureBytes(text string) int {
	const key = `"description":`
	bytes := len(text)
	for {
		_, rest, found := strings.Cut(text, key+`"`)
		if !found {
			return bytes
		}
		start := len(text) - len(rest) - 1
		end := rawjson.ValueEnd(text, start)
		bytes -= len(",") + len(key) + end - start
		text = text[end:]
	}
}

func (d *Decoder) decodeAll(texts []string) []*Schema {
	schemas := make([]*Schema, len(texts))
	for i, text := range texts {
		schemas[i] = d.Decode(text)
	}
	return schemas
}

// Fit is like Decoder.Fit, for schemas that are already decoded.
func Fit(schemas []*Schema, budget int) []Fitted {
	d := fullDetail()
	for _, d.nestedText = range []int{unlimited, 120, 0} {
		if fitted, fits := fitAll(schemas, d, budget); fits {
			return fitted
		}
	}
	// The top level's own descriptions may take half, and structure gets the rest.
	for _, try := range []struct {
		detail
		room int
	}{
		{detail{ownText: unlimited, enum: longestEnum}, budget / 2}, {detail{ownText: 200, enum: longestEnum}, budget / 2},
		{detail{ownText: 100, enum: longestEnum}, budget}, {detail{enum: 10}, budget},
	} {
		if fitted, fits := fitAll(schemas, try.detail, try.room); fits {
			return deepen(schemas, fitted, try.detail, budget)
		}
	}
	fitted, _ := fitAll(schemas, detail{}, unlimited) // no argument is ever dropped
	return fitted
}

func fitAll(schemas []*Schema, d detail, budget int) ([]Fitted, bool) {
	fitted := make([]Fitted, len(schemas))
	for i, s := range schemas {
		var fits bool
		if fitted[i], fits = fitOne(s, d, budget); !fits {
			return nil, false
		}
		budget -= len(fitted[i].Text)
	}
	return fitted, true
}

func fitOne(s *Schema, d detail, limit int) (Fitted, bool) {
	e := encoder{detail: d, limit: limit}
	e.schema(s, 0)
	return Fitted{Text: string(e.out), Opened: e.opened, tooDeep: e.tooDeep}, !e.full()
}

// deepen gives each schema in turn its required parts, and then one more level, for as long as there is room,
// so that one huge argument does not flatten the others.
func deepen(schemas []*Schema, fitted []Fitted, d detail, budget int) []Fitted {
	room := budget - size(fitted)
	for ; slices.ContainsFunc(fitted, func(f Fitted) bool { return f.tooDeep }); d.depth++ {
		for i, current := range fitted {
			if !current.tooDeep {
				continue
			}
			fitted[i].tooDeep = false
			for _, d.requiredDepth = range []int{unlimited, 1} {
				deeper, fits := fitOne(schemas[i], d, room+len(current.Text))
				if growth := len(deeper.Text) - len(current.Text); fits && growth >= 0 {
					fitted[i] = deeper
					room -= growth
					break
				}
			}
		}
	}
	return fitted
}

func size(fitted []Fitted) (bytes int) {
	for _, f := range fitted {
		bytes += len(f.Text)
	}
	return bytes
}

// At returns the schema at a dotted path of property names below s, or nil.
func (s *Schema) At(path string) *Schema {
	if member := s.Member(path); member != nil {
		return member
	}
	// A name may itself hold dots, so the shortest one that exists is followed.
	for end := 0; ; end++ {
		dot := strings.IndexByte(path[end:], '.')
		if dot < 0 {
			return nil
		}
		end += dot
		if member := s.Member(path[:end]); member != nil {
			return member.At(path[end+1:])
		}
	}
}

// OpenedBelow returns the opened paths, as seen from a root in which the schema is at path.
func (f Fitted) OpenedBelow(path string) []string {
	paths := make([]string, len(f.Opened))
	for i, opened := range f.Opened {
		paths[i] = strings.TrimSuffix(path+"."+opened, ".")
	}
	return paths
}
