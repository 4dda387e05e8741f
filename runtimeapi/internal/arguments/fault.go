package arguments

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

const (
	mostEntriesShown = 25 // of the faults, and of the nulls that were left out
	mostNamesShown   = 30 // of the names or values that would be right
)

type faultKind int

const (
	wrongValue faultKind = iota
	wrongType
	wrongChoice // not in the enum
	wrongTag    // not the enum's only value, which in a union means another branch
)

// pathStep is a member's key or an item's index.
type pathStep struct {
	key    string
	index  int
	isItem bool
}

func (w *walker) enter(step pathStep) { w.path = append(w.path, step) }

func (w *walker) leave() { w.path = w.path[:len(w.path)-1] }

// where returns the path of the current value, like items[2].name.
func (w *walker) where() string {
	const longestPath = 200
	var path strings.Builder
	for i, step := range w.path {
		switch {
		case step.isItem:
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		case i > 0:
			path.WriteString("." + wording.Clip(step.key, longestPath))
		default:
			path.WriteString(wording.Clip(step.key, longestPath+1))
		}
	}
	return wording.Shorten(path.String(), longestPath)
}

// shortList keeps the first of many entries, and only counts the rest.
type shortList struct {
	kept []string
	more int
}

func (l *shortList) full() bool { return len(l.kept) >= mostEntriesShown }

// add calls entry only if there is room for it.
func (l *shortList) add(entry func() string) {
	if l.full() {
		l.more++
	} else {
		l.kept = append(l.kept, entry())
	}
}

// join joins the entries with separator, and says after last how many more there are.
func (l *shortList) join(separator, last string) string {
	text := strings.Join(l.kept, separator)
	if l.more > 0 {
		return fmt.Sprintf("%s%sand %d more", text, last, l.more)
	}
	return text
}

// fail records a fault of the current value. It calls explain only for the few faults that are shown.
func (w *walker) fail(kind faultKind, explain func() string) {
	if w.trial.running {
		w.trial.addFault(kind, len(w.path))
		return
	}
	w.faults.add(func() string { return w.where() + ": " + explain() })
}

// explaining reports whether the next fault would be shown.
func (w *walker) explaining() bool { return !w.trial.running && !w.faults.full() }

// countFaults records faults that are not shown.
func (w *walker) countFaults(count int) {
	if w.trial.running {
		w.trial.distance += count * otherFaultDistance
	} else {
		w.faults.more += count
	}
}

// faultCount returns a number that grows with each fault of the current walk.
func (w *walker) faultCount() int { return w.trial.distance + len(w.faults.kept) + w.faults.more }

// dropNull records that the current value is a null that is left out.
func (w *walker) dropNull() {
	if !w.trial.running {
		w.dropped.add(w.where)
	}
}

func (w *walker) tooDeep() {
	w.fail(wrongValue, func() string { return "is nested more than " + strconv.Itoa(maxDepth) + " levels deep" })
}

func (w *walker) givenTwice() { w.fail(wrongValue, func() string { return "is given twice" }) }

func (w *walker) mismatch(s *schema.Schema, value gjson.Result) {
	w.fail(wrongType, func() string { return mustBe(s, value) })
}

func (w *walker) notInEnum(s *schema.Schema, value gjson.Result) {
	kind := wrongChoice
	if len(s.Enum) == 1 {
		kind = wrongTag
	}
	w.fail(kind, func() string { return mustBe(s, value) })
}

func mustBe(s *schema.Schema, value gjson.Result) string {
	text := fmt.Sprintf("must be %s, not %s", expectation(s), excerpt(value.Raw))
	if len(s.Enum) > mostNamesShown {
		text += suggestion(value.Raw, s.Enum)
	}
	return text
}

// missing records that the current object lacks a member.
func (w *walker) missing(name string, s *schema.Schema) {
	w.enter(pathStep{key: name})
	w.fail(wrongValue, func() string { return "is required (" + expectation(s) + ")" })
	w.leave()
}

// unknown records that the current value is a member that its object does not take.
func (w *walker) unknown(object *schema.Schema) {
	w.fail(wrongValue, func() string {
		known := make([]string, len(object.Properties))
		for i, property := range object.Properties {
			known[i] = property.Name
		}
		if near := suggestion(w.path[len(w.path)-1].key, known); near != "" {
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
