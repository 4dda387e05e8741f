package arguments

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

const (
	// baseTrials bounds the union branches that one call may try, with one more per
	// byte of arguments. Nested unions are exponential; past the bound, the API judges.
	baseTrials = 20000
	// maxDepth is the deepest nesting of values, and of unions, that is followed.
	maxDepth = 200
)

// walker copies a value to out as compact JSON while it checks it.
type walker struct {
	patterns *sync.Map
	repair   bool
	trials   int
	unions   int // those entered on the way to the current value

	path   []string
	out    []byte
	faults []fault
	nulls  []string
}

func (w *walker) value(s *schema.Schema, value gjson.Result) {
	s = s.Resolved()
	if len(w.path) > maxDepth {
		w.fail(wrongValue, func() string { return "is nested more than " + strconv.Itoa(maxDepth) + " levels deep" })
		return
	}
	if value.Type == gjson.Null && s.AdmitsNull() {
		w.out = append(w.out, "null"...)
		return
	}
	if value.Type == gjson.String && w.repair && !admitsString(s) {
		if inner, ok := readBack(value); ok && (inner.Type == gjson.Null && s.AdmitsNull() || admitsType(s, inner.Raw)) {
			w.value(s, inner)
			return
		}
	}
	if !s.Type.Admits(value.Raw) {
		w.mismatch(s, value)
		return
	}
	if s.AnyOf != nil {
		repaired, ok := w.union(s, value)
		if !ok {
			return
		}
		value = repaired
	}

	start := len(w.out)
	switch {
	case value.IsObject():
		w.object(s, value)
	case value.IsArray():
		w.array(s, value)
	case value.Type == gjson.String:
		w.out = rawjson.AppendQuote(w.out, value.Str)
		w.text(s, value.Str)
	case value.Type == gjson.Number:
		w.number(s, value)
	default:
		w.out = append(w.out, value.Raw...)
	}
	if s.Enum != nil && !inEnum(s.Enum, string(w.out[start:])) {
		w.notInEnum(s, value)
	}
}

func (w *walker) object(s *schema.Schema, value gjson.Result) {
	w.out = append(w.out, '{')
	present := map[string]bool{}
	for key, member := range value.All() {
		memberSchema := s.Property(key.Str)
		if memberSchema == nil && s.Closed {
			w.unknown(key.Str, s)
			continue
		}
		if memberSchema == nil {
			memberSchema = s.Additional
		}
		depth := len(w.path)
		w.path = append(w.path, key.Str)
		switch {
		case present[key.Str]:
			w.fail(wrongValue, func() string { return "is given twice" })
		case w.repair && isNull(memberSchema, member) && !memberSchema.AdmitsNull():
			w.nulls = append(w.nulls, w.where())
		default:
			present[key.Str] = true
			w.out = rawjson.AppendKey(w.out, key.Str)
			w.value(memberSchema, member)
		}
		w.path = w.path[:depth]
	}
	w.out = append(w.out, '}')
	for _, name := range s.Required {
		if !present[name] {
			w.missing(name, s.Property(name))
		}
	}
	w.count(s, schema.Object, len(present), "fields")
}

func (w *walker) array(s *schema.Schema, value gjson.Result) {
	w.out = append(w.out, '[')
	items, length := s.Items.Resolved(), 0
	seen := map[string]bool{}
	for item := range value.Values() {
		depth := len(w.path)
		w.path = append(w.path, "["+strconv.Itoa(length)+"]")
		w.out = rawjson.AppendComma(w.out)
		start := len(w.out)
		w.value(items, item)
		if s.UniqueItems {
			if seen[string(w.out[start:])] {
				w.fail(wrongValue, func() string { return "repeats an earlier item" })
			}
			seen[string(w.out[start:])] = true
		}
		w.path = w.path[:depth]
		length++
	}
	w.out = append(w.out, ']')
	w.count(s, schema.Array, length, "items")
}

// union returns value as the first fitting branch reads it. A branch that fits
// as it stands wins over one that needs a repair.
func (w *walker) union(s *schema.Schema, value gjson.Result) (gjson.Result, bool) {
	var closest []fault
	for _, repair := range slices.Compact([]bool{false, w.repair}) {
		closest = nil
		for _, branch := range s.AnyOf {
			w.trials--
			if w.trials < 0 || w.unions > maxDepth {
				return value, true
			}
			trial := walker{patterns: w.patterns, repair: repair, trials: w.trials, unions: w.unions + 1, path: w.path}
			trial.value(branch, value)
			w.trials = trial.trials
			if trial.faults == nil {
				w.nulls = append(w.nulls, trial.nulls...)
				return gjson.ParseBytes(trial.out), true
			}
			if closest == nil || w.distance(trial.faults) < w.distance(closest) {
				closest = trial.faults
			}
		}
	}
	if closest[0].path == w.where() {
		if first := closest[0].kind; first == wrongType || first == wrongTag || first == wrongChoice {
			w.mismatch(s, value)
			return value, false
		}
	}
	w.faults = append(w.faults, closest...)
	return value, false
}

// distance says how unlikely it is that the branch with these faults was meant.
func (w *walker) distance(faults []fault) (total int) {
	for _, f := range faults {
		switch {
		case f.kind == wrongType && f.depth == len(w.path):
			total += 10000
		case f.kind == wrongTag && f.depth <= len(w.path)+1:
			total += 100
		default:
			total++
		}
	}
	return total
}

func (w *walker) where() string { return strings.ReplaceAll(strings.Join(w.path, "."), ".[", "[") }

// readBack returns the value that a client may have turned into this string.
func readBack(value gjson.Result) (gjson.Result, bool) {
	if _, depth := rawjson.Survey(value.Str); value.Type != gjson.String || depth > maxDepth || !gjson.Valid(value.Str) {
		return value, false
	}
	inner := gjson.Parse(strings.TrimSpace(value.Str))
	return inner, inner.Type != gjson.String
}

func isNull(s *schema.Schema, value gjson.Result) bool {
	return value.Type == gjson.Null || value.Str == "null" && !admitsString(s)
}

func admitsString(s *schema.Schema) bool { return admitsType(s, `""`) }

func admitsType(s *schema.Schema, value string) bool {
	s = s.Resolved()
	if s.AnyOf == nil {
		return s.Type.Admits(value)
	}
	types := s.Types()
	return types == nil || slices.ContainsFunc(types, func(t schema.Type) bool { return t.Admits(value) })
}
