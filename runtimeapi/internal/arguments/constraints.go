package arguments

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

func (w *walker) text(s *schema.Schema, text string) {
	characters := utf8.RuneCountInString(text)
	w.count(s, schema.String, characters, "characters")
	// Go's \s is narrower than JSON Schema's outside ASCII, and would refuse too much.
	if s.Pattern == "" || characters != len(text) && strings.Contains(s.Pattern, `\s`) {
		return
	}
	pattern, compiled := w.patterns.Load(s.Pattern)
	if !compiled {
		pattern, _ = w.patterns.LoadOrStore(s.Pattern, regexp.MustCompile(s.Pattern))
	}
	if !pattern.(*regexp.Regexp).MatchString(text) {
		w.fail(wrongValue, func() string { return "must match " + s.Pattern })
	}
}

func (w *walker) count(s *schema.Schema, of schema.Type, count int, unit string) {
	for _, bound := range s.Bounds {
		if schema.BoundType(bound.Keyword) != of {
			continue
		}
		if relation := broken(bound, strconv.Itoa(count)); relation != "" {
			w.fail(wrongValue, func() string { return fmt.Sprintf("must have %s %s %s, not %d", relation, bound.Value, unit, count) })
		}
	}
}

func (w *walker) number(s *schema.Schema, value gjson.Result) {
	literal := value.Raw
	if s.Type == schema.Integer {
		literal, _ = rawjson.Integer(literal)
	}
	w.out = append(w.out, literal...)
	for _, bound := range s.Bounds {
		if schema.BoundType(bound.Keyword) != schema.Number {
			continue
		}
		if relation := broken(bound, literal); relation != "" {
			w.fail(wrongValue, func() string { return fmt.Sprintf("must be %s %s, not %s", relation, bound.Value, excerpt(literal)) })
		}
	}
}

// broken returns the relation to a bound that a number should have and lacks, or "".
func broken(bound schema.Bound, number string) string {
	order := compare(number, bound.Value)
	switch {
	case strings.HasPrefix(bound.Keyword, "min") && order < 0:
		return "at least"
	case strings.HasPrefix(bound.Keyword, "max") && order > 0:
		return "at most"
	case bound.Keyword == "exclusiveMinimum" && order <= 0:
		return "more than"
	case bound.Keyword == "exclusiveMaximum" && order >= 0:
		return "less than"
	case bound.Keyword == "multipleOf":
		if x, y := exact(number), exact(bound.Value); x != nil && y != nil && !x.Quo(x, y).IsInt() {
			return "a multiple of"
		}
	}
	return ""
}

// compare orders two number literals, exactly where float64 cannot tell them apart.
func compare(a, b string) int {
	order := cmp.Compare(gjson.Parse(a).Num, gjson.Parse(b).Num)
	if order != 0 || a == b {
		return order
	}
	if x, y := exact(a), exact(b); x != nil && y != nil {
		return x.Cmp(y)
	}
	return 0
}

// exact returns nil for a literal so extreme that its exact value would be costly.
func exact(literal string) *big.Rat {
	const longestLiteral = 400
	approximate := gjson.Parse(literal).Num
	if len(literal) > longestLiteral || math.IsInf(approximate, 0) || approximate == 0 {
		return nil
	}
	value, _ := new(big.Rat).SetString(literal)
	return value
}

func inEnum(enum []string, value string) bool {
	return slices.ContainsFunc(enum, func(allowed string) bool {
		switch {
		case allowed == value:
			return true
		case schema.Number.Admits(value):
			return schema.Number.Admits(allowed) && compare(value, allowed) == 0
		case schema.String.Admits(value):
			return false
		}
		return reflect.DeepEqual(gjson.Parse(allowed).Value(), gjson.Parse(value).Value())
	})
}
