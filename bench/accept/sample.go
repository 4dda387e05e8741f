package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// sampler makes values from a listed schema, and always the same ones. Of a description
// it reads only the rule, so it knows less than a model does.
type sampler struct {
	made    int      // makes each value unlike the last
	markers []string // the free texts so far
}

// arguments fills a tool's arguments, except the server's own. Optional fields are given to that depth.
func (s *sampler) arguments(tool gjson.Result, depth int) map[string]any {
	r := readRule(tool.Get("description").Str)
	givesOptional := depth > 0 || r.someField
	wanted := func(name string) bool { return givesOptional && name != "_fields" && name != "_skip" }
	return s.fields(tool.Get("inputSchema"), r, depth, wanted)
}

// value makes the nth of the values in a list, which may have to differ.
func (s *sampler) value(schema gjson.Result, depth, nth int) any {
	s.made++
	if fixed := schema.Get("const"); fixed.Exists() {
		return fixed.Value()
	}
	if choices := slices.DeleteFunc(schema.Get("enum").Array(), isBlank); len(choices) > 0 {
		return choices[nth%len(choices)].Value()
	}
	if branch := schema.Get(`anyOf.#(type!="null")`); branch.Exists() && !schema.Get("properties").Exists() {
		return s.value(branch, depth, nth)
	}
	switch schema.Get("type").Str {
	case "null":
		return nil
	case "boolean":
		return nth%2 == 0
	case "integer":
		return int64(math.Ceil(number(schema, 1+nth, 1)))
	case "number":
		return number(schema, 1+nth, 0.5)
	case "array":
		return s.list(schema, depth)
	case "object":
		return s.object(schema, depth)
	}
	return s.text(schema)
}

func isBlank(choice gjson.Result) bool { return choice.String() == "" }

func number(schema gjson.Result, wanted int, step float64) float64 {
	bound := func(keyword string, otherwise float64) float64 {
		if limit := schema.Get(keyword); limit.Exists() {
			return limit.Float()
		}
		return otherwise
	}
	low := max(bound("minimum", math.Inf(-1)), bound("exclusiveMinimum", math.Inf(-1))+step)
	high := min(bound("maximum", math.Inf(1)), bound("exclusiveMaximum", math.Inf(1))-step)
	value := min(max(float64(wanted), low), high)
	if unit := bound("multipleOf", 0); unit > 0 {
		return math.Ceil(value/unit) * unit
	}
	return value
}

// list has two items where it may, as one would hide a wrong separator.
func (s *sampler) list(schema gjson.Result, depth int) []any {
	length := max(2, schema.Get("minItems").Int())
	if choices := schema.Get("items.enum.#"); choices.Exists() && schema.Get("uniqueItems").Bool() {
		length = min(length, choices.Int())
	}
	if most := schema.Get("maxItems"); most.Exists() {
		length = min(length, most.Int())
	}
	items := make([]any, length)
	for i := range items {
		items[i] = s.value(schema.Get("items"), depth, i)
	}
	return items
}

// object gives at least one field where it can, as a form has no way to write none.
func (s *sampler) object(schema gjson.Result, depth int) map[string]any {
	if schema.Get("properties.base64").Exists() && schema.Get("properties.filename").Exists() {
		return map[string]any{"filename": "sample.txt", "text": s.text(gjson.Result{})} // a file takes only one source
	}
	optionalNeeded := schema.Get("minProperties").Int() - schema.Get("required.#").Int()
	if !schema.Get("required.0").Exists() {
		optionalNeeded = max(optionalNeeded, 1)
	}
	wanted := func(string) bool {
		optionalNeeded--
		return depth > 0 || optionalNeeded >= 0
	}
	object := s.fields(schema, readRule(schema.Get("description").Str), depth, wanted)
	if others := schema.Get("additionalProperties"); len(object) == 0 && others.IsObject() {
		object["key"] = s.value(others, depth-1, 0)
	}
	return object
}

// fields fills the required fields, and the others that are wanted.
func (s *sampler) fields(schema gjson.Result, r rule, depth int, wanted func(name string) bool) map[string]any {
	object := map[string]any{}
	properties := schema.Get("properties")
	required := r.give
	for _, name := range schema.Get("required").Array() {
		required = append(required, name.Str)
	}
	for _, name := range required {
		object[name] = s.value(properties.Get(gjson.Escape(name)), depth-1, 0)
	}
	most := cmp.Or(schema.Get("maxProperties").Int(), math.MaxInt)
	for name, property := range properties.All() {
		_, isGiven := object[name.Str]
		isAllowed := int64(len(object)) < most && !slices.Contains(r.avoid, name.Str)
		if !isGiven && isAllowed && wanted(name.Str) {
			object[name.Str] = s.value(property, depth-1, 0)
		}
	}
	return object
}

func (s *sampler) text(schema gjson.Result) string {
	least := int(schema.Get("minLength").Int())
	most := int(cmp.Or(schema.Get("maxLength").Int(), math.MaxInt32))
	formatted := inFormat(schema.Get("format").Str, s.made)
	if pattern := schema.Get("pattern"); pattern.Exists() {
		return matching(pattern.Str, formatted, least, most)
	}
	if formatted != "" {
		return formatted
	}
	if example := schema.Get("examples.0"); example.Type == gjson.String {
		return example.Str
	}
	marker := fmt.Sprintf("v%dx", s.made)
	marker += strings.Repeat("x", max(0, least-len(marker)))
	marker = marker[:min(len(marker), most)]
	s.markers = append(s.markers, marker)
	return marker
}

// inFormat returns the nth text in a format, or "" for one that it does not know.
func inFormat(format string, n int) string {
	return map[string]string{
		"date-time": "2024-01-02T03:04:05Z",
		"date":      "2024-01-02",
		"time":      "03:04:05Z",
		"duration":  "P1D",
		"email":     fmt.Sprintf("user%d@example.com", n),
		"hostname":  "example.com",
		"uri":       fmt.Sprintf("https://example.com/%d?a=b&c=d", n),
		"ipv4":      "192.0.2.1",
		"ipv6":      "2001:db8::1",
		"uuid":      fmt.Sprintf("00000000-0000-4000-8000-%012d", n),
	}[format]
}
