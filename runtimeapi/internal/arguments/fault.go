package arguments

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

const mostNamesShown = 30

type faultKind int

const (
	wrongValue faultKind = iota
	wrongType
	wrongChoice // not in the enum
	wrongTag    // not the enum's only value, which in a union means another branch
)

// fault is explained lazily: most belong to union branches that are never reported.
type fault struct {
	kind    faultKind
	path    string
	depth   int
	explain func() string
}

func (w *walker) fail(kind faultKind, explain func() string) {
	w.faults = append(w.faults, fault{kind, wording.Shorten(w.where(), 200), len(w.path), explain})
}

func (w *walker) failAt(name string, explain func() string) {
	w.path = append(w.path, name)
	w.fail(wrongValue, explain)
	w.path = w.path[:len(w.path)-1]
}

func (w *walker) mismatch(s *schema.Schema, value gjson.Result) {
	w.fail(wrongType, mustBe(s, value))
}

func (w *walker) notInEnum(s *schema.Schema, value gjson.Result) {
	if len(s.Enum) == 1 {
		w.fail(wrongTag, mustBe(s, value))
	} else {
		w.fail(wrongChoice, mustBe(s, value))
	}
}

func mustBe(s *schema.Schema, value gjson.Result) func() string {
	return func() string {
		text := fmt.Sprintf("must be %s, not %s", expectation(s), excerpt(value.Raw))
		if len(s.Enum) > mostNamesShown {
			text += suggestion(value.Raw, s.Enum)
		}
		return text
	}
}

func (w *walker) missing(name string, s *schema.Schema) {
	w.failAt(name, func() string { return "is required (" + expectation(s) + ")" })
}

func (w *walker) unknown(name string, in *schema.Schema) {
	w.failAt(name, func() string {
		known := make([]string, len(in.Properties))
		for i, property := range in.Properties {
			known[i] = property.Name
		}
		if near := suggestion(name, known); near != "" {
			return "is unknown" + near
		}
		if len(known) == 0 {
			return "is unknown; nothing is taken here"
		}
		return "is unknown; the names are " + listed(known)
	})
}

func suggestion(name string, known []string) string {
	if near := wording.Nearest(name, known, 1); len(near) > 0 {
		return "; did you mean " + near[0] + "?"
	}
	return ""
}

// expectation says in a few words what a schema admits.
func expectation(s *schema.Schema) string {
	var options []string
	for _, alternative := range s.Alternatives() {
		option := noun(alternative)
		if option != "" && !slices.Contains(options, option) {
			options = append(options, option)
		}
	}
	if options == nil {
		return "any value"
	}
	return wording.Shorten(strings.Join(options, " or "), 600)
}

func noun(s *schema.Schema) string {
	switch {
	case len(s.Enum) == 1:
		return s.Enum[0]
	case s.Enum != nil:
		return "one of " + listed(s.Enum)
	case s.Type == schema.Object && len(s.Required) > 0:
		return "an object with " + listed(s.Required)
	case s.Type == schema.Array && s.Items.Resolved().Type != "":
		return "an array of " + string(s.Items.Resolved().Type) + "s"
	case s.Type == schema.Object, s.Type == schema.Array, s.Type == schema.Integer:
		return "an " + string(s.Type)
	case s.Type == "", s.Type == schema.Null:
		return string(s.Type)
	}
	return "a " + string(s.Type)
}

func listed(names []string) string {
	if len(names) > mostNamesShown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamesShown], ", "), len(names)-mostNamesShown)
	}
	return strings.Join(names, ", ")
}

func excerpt(value string) string { return wording.Shorten(value, 60) }
