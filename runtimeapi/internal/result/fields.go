package result

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// selector is the rest of one of the paths in _fields.
type selector struct {
	rest  string
	index int
}

type selection struct {
	out     []byte
	matched []bool
}

// selectFields keeps the given dotted paths of data, through arrays, and returns those that match nothing.
func selectFields(data string, paths []string) (selected string, unmatched []string) {
	value := gjson.Parse(data)
	selectors := make([]selector, len(paths))
	for i, path := range paths {
		path = strings.NewReplacer("[]", "", "[*]", "", "[", ".", "]", "").Replace(path)
		// Models often start at the envelope.
		if rest, enveloped := strings.CutPrefix(path, "data."); enveloped && !value.Get("data").Exists() && !value.Get("0.data").Exists() {
			path = rest
		}
		selectors[i] = selector{strings.TrimPrefix(path, "."), i}
	}
	s := selection{matched: make([]bool, len(paths))}
	s.value(value, selectors)
	for i, path := range paths {
		if !s.matched[i] {
			unmatched = append(unmatched, path)
		}
	}
	return string(s.out), unmatched
}

func (s *selection) value(value gjson.Result, selectors []selector) {
	switch {
	case endsHere(selectors), value.Raw == "[]", value.Raw == "null":
		// An empty list or a null gives no reason to doubt a path through it.
		for _, sel := range selectors {
			s.matched[sel.index] = true
		}
		s.out = append(s.out, value.Raw...)
	case value.IsArray():
		s.array(value, selectors)
	case value.IsObject():
		s.out = append(s.out, '{')
		for key, member := range value.All() {
			below := step(selectors, key.Str)
			if below != nil && (member.Type == gjson.JSON || member.Type == gjson.Null || endsHere(below)) {
				s.out = append(append(rawjson.AppendComma(s.out), key.Raw...), ':')
				s.value(member, below)
			}
		}
		s.out = append(s.out, '}')
	default:
		s.out = append(s.out, value.Raw...)
	}
}

// array applies each selector to every item, but one that starts with a number to that item alone.
func (s *selection) array(list gjson.Result, selectors []selector) {
	indexed := func(sel selector) bool {
		first, _, _ := strings.Cut(sel.rest, ".")
		return strings.Trim(first, "0123456789") == ""
	}
	general := slices.DeleteFunc(slices.Clone(selectors), indexed)
	s.out = append(s.out, '[')
	for position, item := range list.All() {
		applying := general
		if len(general) < len(selectors) {
			applying = slices.Concat(general, step(selectors, position.String()))
		}
		if len(applying) > 0 {
			s.out = rawjson.AppendComma(s.out)
			s.value(item, applying)
		}
	}
	s.out = append(s.out, ']')
}

// step returns the selectors that pass through key, which may itself hold dots.
func step(selectors []selector, key string) (below []selector) {
	for _, sel := range selectors {
		if rest, ok := strings.CutPrefix(sel.rest, key); ok && (rest == "" || rest[0] == '.') {
			below = append(below, selector{strings.TrimPrefix(rest, "."), sel.index})
		} else if rest, ok := strings.CutPrefix(sel.rest, "*."); ok {
			below = append(below, selector{rest, sel.index})
		}
	}
	return below
}

func endsHere(selectors []selector) bool {
	return slices.ContainsFunc(selectors, func(sel selector) bool { return sel.rest == "" })
}
