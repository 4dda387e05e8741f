package arguments

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// digitsOfDouble is the length from which an integer may have been rounded by JavaScript.
const digitsOfDouble = 16

// isPlainText reports whether the argument is written as text that does not show its JSON type, as in a URL.
func (a accepted) isPlainText() bool {
	isParameter := a.In != "" && a.In != catalog.ScriptInput && !a.InBody()
	return isParameter && a.Encoding.MediaType == ""
}

// retyped returns a parameter's value in the type that r wants, if both are written as the same text:
// "3" for 3, and ["red"] for "red". It returns any other value as it is.
func (w *walker) retyped(r *rule, value gjson.Result) gjson.Result {
	items := ruleSet{}.with(r.items())
	if !value.IsArray() {
		if !wantsListOf(r, value) {
			return w.asString(ruleSet{r}, value)
		}
		return gjson.Parse("[" + w.asString(items, value).Raw + "]")
	}
	if !items.admitString() || items.admitType("0") {
		return value
	}
	var texts []string
	for item := range value.Values() {
		texts = append(texts, w.asString(items, item).Raw)
	}
	return gjson.Parse(rawjson.Array(texts))
}

// wantsListOf reports whether r takes only a list, and value is plainly one item.
// Text with a comma or a bracket may be meant as several.
func wantsListOf(r *rule, value gjson.Result) bool {
	if r.Type != schema.Array || value.IsObject() {
		return false
	}
	mayBeSeveral := strings.Contains(value.Str, ",") || strings.HasPrefix(strings.TrimSpace(value.Str), "[")
	return !mayBeSeveral && value.Raw != `""`
}

// asString returns an integer or a boolean as a string, if the rules want a string in its place.
func (w *walker) asString(rules ruleSet, value gjson.Result) gjson.Result {
	if rules.admitType(value.Raw) || !rules.admitString() {
		return value
	}
	return w.quoted(value)
}

// quoted returns a boolean or an integer as a string. It leaves a fraction, as a host turns the version 1.10 into 1.1,
// and an integer that a host may have rounded.
func (w *walker) quoted(value gjson.Result) gjson.Result {
	digits := strings.TrimPrefix(value.Raw, "-")
	isExactInteger := rawjson.IsDigits(digits) && (w.exact || len(digits) < digitsOfDouble)
	if !isExactInteger && !value.IsBool() {
		return value
	}
	return gjson.Result{Type: gjson.String, Raw: `"` + value.Raw + `"`, Str: value.Raw, Index: value.Index}
}

// wantDigits reports whether value is a number, and the rules want an integer that is written as a string.
func (rules ruleSet) wantDigits(value gjson.Result) bool {
	return value.Type == gjson.Number &&
		slices.ContainsFunc(rules, func(r *rule) bool { return r.Type == schema.String && r.Pattern == schema.IntegerPattern })
}
