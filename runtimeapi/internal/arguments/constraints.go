package arguments

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

func (w *walker) text(rules ruleSet, text string) {
	w.out = rawjson.AppendQuote(w.out, text)
	characters := utf8.RuneCountInString(text)
	for _, r := range rules {
		w.count(r, schema.String, characters, "characters")
		// Go's \s is narrower than JSON Schema's outside ASCII, and would refuse too much.
		unjudged := characters != len(text) && strings.Contains(r.Pattern, `\s`)
		if r.pattern != nil && !unjudged && !r.pattern.MatchString(text) {
			w.fail(wrongValue, func() string { return "must match " + r.Pattern })
		}
	}
}

// count checks the bounds on the length of a string, an array or an object.
func (w *walker) count(r *rule, of schema.Type, count int, unit string) {
	for _, bound := range r.Bounds {
		if schema.BoundType(bound.Keyword) != of {
			continue
		}
		if relation := unmetRelation(bound, strconv.Itoa(count)); relation != "" {
			w.fail(wrongValue, func() string { return fmt.Sprintf("must have %s %s %s, not %d", relation, bound.Value, unit, count) })
		}
	}
}

// mostAddedDigits is how much longer an integer may become when its exponent is written out.
const mostAddedDigits = 32

func (w *walker) number(rules ruleSet, given string) {
	literal := given
	if slices.ContainsFunc(rules, func(r *rule) bool { return r.Type == schema.Integer }) {
		literal, _ = rawjson.Integer(given)
	}
	if len(literal) > len(given)+mostAddedDigits {
		w.fail(wrongValue, func() string { return "must be written in plain digits, not as " + excerpt(given) })
		return
	}
	w.out = append(w.out, literal...)
	// Rounding is a fault in any branch, so it does not count in choosing one.
	if !w.exact && !w.trial.running && looksRounded(literal) {
		w.fail(wrongValue, func() string {
			return excerpt(given) + " looks rounded, as hosts round integers beyond 2^53; pass the exact digits as a string"
		})
	}
	for _, r := range rules {
		w.numberBounds(r, literal)
	}
}

func (w *walker) numberBounds(r *rule, literal string) {
	for _, bound := range r.Bounds {
		if schema.BoundType(bound.Keyword) != schema.Number {
			continue
		}
		if relation := unmetRelation(bound, literal); relation != "" {
			w.fail(wrongValue, func() string { return fmt.Sprintf("must be %s %s, not %s", relation, bound.Value, excerpt(literal)) })
		}
	}
}

// looksRounded reports whether a literal is an integer as JavaScript prints one that it has rounded:
// as many significant digits as a double holds, then zeros, and not the exact value of a double.
func looksRounded(literal string) bool {
	digits := strings.TrimPrefix(literal, "-")
	significant := strings.TrimRight(digits, "0")
	if len(significant) < digitsOfDouble || len(significant) == len(digits) || strings.ContainsAny(digits, ".eE") {
		return false
	}
	nearest, err := strconv.ParseFloat(digits, 64)
	return err == nil && strconv.FormatFloat(nearest, 'f', 0, 64) != digits
}

// unmetRelation returns the relation to a bound that a number should have and lacks, or "".
func unmetRelation(bound schema.Bound, number string) string {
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
		x := exactValue(number)
		y := exactValue(bound.Value)
		if x != nil && y != nil && !x.Quo(x, y).IsInt() {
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
	x := exactValue(a)
	y := exactValue(b)
	if x != nil && y != nil {
		return x.Cmp(y)
	}
	return 0
}

// exactValue returns the value of a number literal, or nil for a literal so extreme that its exact value would be costly.
func exactValue(literal string) *big.Rat {
	const longestLiteral = 400
	approximate := gjson.Parse(literal).Num
	if len(literal) > longestLiteral || math.IsInf(approximate, 0) || approximate == 0 {
		return nil
	}
	value, _ := new(big.Rat).SetString(literal)
	return value
}
