package arguments_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
)

// checker returns the Checker of a body whose one field is v. In the schemas, @ starts the name of a named one.
func checker(t testing.TB, field, named string) *arguments.Checker {
	t.Helper()
	body := "requestBody: {content: {application/json: {schema: {properties: {v: " + field + "}}}}}"
	document := h.Operation("POST /x", body) + "components: {schemas: {" + named + "}}"
	c := h.Parse(t, strings.ReplaceAll(document, "@", "#/components/schemas/")).Catalog
	return arguments.NewChecker(c.Operations[0], schema.NewDecoder(c.Definitions))
}

const (
	wideID = "{properties: {id: {type: integer, format: int64}}}"
	pets   = "{oneOf: [{required: [kind], properties: {kind: {const: cat}, lives: {type: integer}}}, " +
		"{required: [kind], properties: {kind: {const: dog}, barks: {type: boolean}}}]}"
	// Every branch of this union has to look at the whole of a value before it can tell that it does not fit.
	recursive = "N: {oneOf: [{type: integer}, " +
		"{required: [a], properties: {n: {$ref: '@N'}, a: {}}}, {required: [b], properties: {n: {$ref: '@N'}, b: {}}}, " +
		"{required: [c], properties: {n: {$ref: '@N'}, c: {}}}, {required: [d], properties: {n: {$ref: '@N'}, d: {}}}]}"
)

func TestValuesThatAreTaken(t *testing.T) {
	for _, c := range []struct{ name, field, given, want string }{
		{"a large id as a string", wideID, `{"id":"1234567890123456789"}`, `{"id":1234567890123456789}`},
		{"a large id that ends in zeros, as a string", wideID, `{"id":"1234567890123456800"}`, `{"id":1234567890123456800}`},
		{"the same in a union", "{oneOf: [{type: boolean}, " + wideID + "]}", `{"id":"1234567890123456800"}`, `{"id":1234567890123456800}`},
		{"the same inside a quoted object", wideID, `"{\"id\":1234567890123456800}"`, `{"id":1234567890123456800}`},
		{"a large integer with no zero at its end", "{}", `1234567890123456789`, `1234567890123456789`},
		{"the exact value of a double", "{}", `1152921504606848000`, `1152921504606848000`},
		{"a round number", "{}", `1700000000123000000`, `1700000000123000000`},
		{"a large float", "{type: number}", `6.0221407612345670e23`, `6.0221407612345670e23`},
		{"another spelling of an enum's number", "{type: number, enum: [1, 2.5]}", `2.50`, `2.50`},
		{"another order of an enum's object", "{enum: [{a: 1, b: 2}, 3]}", `{"b":2,"a":1}`, `{"b":2,"a":1}`},
		{"an escape in an enum's string", "{enum: [a, b]}", `"\u0061"`, `"a"`},
		{"items that start alike", "{type: array, uniqueItems: true}", `[12, 1, "1"]`, `[12,1,"1"]`},
		{"a value at its bounds", "{type: integer, minimum: 2, maximum: 2}", `2`, `2`},
		{"a length in characters", "{type: string, maxLength: 2}", `"éé"`, `"éé"`},
		{"a space outside ASCII", `{type: string, pattern: '^\s$'}`, "\"\u00a0\"", "\"\u00a0\""},
		{"a repair in the chosen branch", pets, `{"kind":"dog","barks":"true"}`, `{"kind":"dog","barks":true}`},
		{"a branch that needs no repair", "{anyOf: [{properties: {a: {type: integer}}}, {properties: {a: {type: string}}}]}", `{"a":"1"}`, `{"a":"1"}`},
		{"a string that fits only once it is read", "{anyOf: [{enum: [all, none]}, {type: integer}]}", `"7"`, `7`},
		{"a repair beside a union", "{properties: {a: {type: integer}}, anyOf: [{required: [a]}, {required: [b]}]}", `{"a":"1"}`, `{"a":1}`},
		{"a quoted null", "{type: [integer, 'null']}", `"null"`, `null`},
	} {
		t.Run(c.name, func(t *testing.T) {
			checked, err := checker(t, c.field, "").Check(t.Context(), `{"v":`+c.given+`}`)
			h.Must(t, err)
			if got := checked.Values.Get("v"); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestValuesThatAreRefused(t *testing.T) {
	const rounded = "looks rounded"
	for _, c := range []struct{ name, field, named, given, says string }{
		{"a rounded integer", "{type: integer}", "", `1234567890123456800`, "v: 1234567890123456800 " + rounded},
		{"a negative one with no type", "{}", "", `{"a":[-1234567890123456800]}`, "v.a[0]: -1234567890123456800 " + rounded},
		{"one in a union", "{type: [string, number]}", "", `1234567890123456800`, rounded},
		{"one with an exponent", "{type: integer}", "", `1.2345678901234568e+21`, rounded},
		{"an exponent that would fill memory", "{type: integer}", "", `1e300`, "plain digits"},
		{"a value outside the enum", "{enum: [1, 2]}", "", `3`, "must be one of 1, 2, not 3"},
		{"an exclusive minimum", "{type: number, exclusiveMinimum: 2}", "", `2`, "more than 2"},
		{"an exclusive maximum", "{type: number, exclusiveMaximum: 2}", "", `2`, "less than 2"},
		{"too few items", "{type: array, minItems: 2}", "", `[1]`, "at least 2 items, not 1"},
		{"too many fields", "{type: object, maxProperties: 1}", "", `{"a":1,"b":2}`, "at most 1 fields"},
		{"a repeated item", "{type: array, uniqueItems: true}", "", `[{"a":1},2,{"a": 1}]`, "v[2]: repeats"},
		{"a repeated key", "{type: object}", "", `{"a":1,"a":2}`, "v.a: is given twice"},
		{"a member of a closed object", "{properties: {name: {}}, additionalProperties: false}", "", `{"names":1}`, "v.names: is unknown; did you mean name?"},
		{"a value of a map", "{additionalProperties: {type: integer}}", "", `{"a":"x"}`, "v.a: must be an integer"},
		{"a required member that is null", "{required: [a], properties: {a: {type: string}}}", "", `{"a":null}`, "v.a: is required (a string)"},
		{"no branch's type", "{type: [string, integer]}", "", `true`, "must be a string or an integer, not true"},
		{"the branch that was meant", pets, "", `{"kind":"dog","barks":3,"lives":1}`, "v.barks: must be a boolean"},
		{"a union that is its own branch", "{$ref: '@A'}", "A: {anyOf: [{$ref: '@A'}, {type: integer}]}", `true`, "v: must be an integer"},
		{
			"two unions that are each other's branch", "{$ref: '@A'}",
			"A: {anyOf: [{$ref: '@B'}, {required: [a], type: object}]}, B: {anyOf: [{$ref: '@A'}, {required: [b], type: object}]}", `{}`, "v",
		},
		{"too deep a value", "{}", "", strings.Repeat("[", 300) + strings.Repeat("]", 300), "more than 200 levels"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := checker(t, c.field, c.named).Check(t.Context(), `{"v":`+c.given+`}`)
			h.Contains(t, fmt.Sprint(err), "correct these arguments", c.says)
		})
	}
}

func TestExactArgumentsAreNotTakenForRounded(t *testing.T) {
	const call = `{"v":1234567890123456800}`
	checked, err := checker(t, "{type: integer}", "").CheckExact(t.Context(), call)
	if err != nil || checked.Values.String() != call {
		t.Errorf("got %s, %v", checked.Values, err)
	}
}

// If checking took exponential time, this would never end.
func TestRecursiveUnionsAreCheckedAtAnyDepth(t *testing.T) {
	c := checker(t, "{$ref: '@N'}", recursive)
	for _, depth := range []int{1, 6, 20, 150} {
		nest := func(leaf string) string {
			return `{"v":` + strings.Repeat(`{"n":`, depth) + leaf + strings.Repeat(`,"d":0}`, depth) + `}`
		}
		if checked, err := c.Check(t.Context(), nest(`"7"`)); err != nil || checked.Values.String() != nest(`7`) {
			t.Errorf("at depth %d, a valid value gives %s, %v", depth, checked.Values, err)
		}
		if _, err := c.Check(t.Context(), nest(`true`)); err == nil {
			t.Errorf("at depth %d, an invalid value is taken", depth)
		}
	}
}

func TestOnlyTheFirstFaultsAreKept(t *testing.T) {
	const items = 200_000
	call := `{"v":[` + strings.Repeat("1,", items-1) + `1]}`
	for _, field := range []string{"{items: {type: string}}", "{oneOf: [{items: {type: string}}, {items: {type: boolean}}]}"} {
		c := checker(t, field, "")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := c.Check(t.Context(), call)
		runtime.ReadMemStats(&after)
		h.Contains(t, fmt.Sprint(err), "v[24]: must be a string", "!v[25]", "and 199975 more")
		if allocated := int(after.TotalAlloc - before.TotalAlloc); allocated > 4*len(call) {
			t.Errorf("%s: %d bytes of arguments took %d", field, len(call), allocated)
		}
	}
}

func TestMissingMembersAreCountedPastThoseShown(t *testing.T) {
	c := checker(t, "{items: {type: object, required: [a, b, c]}}", "")
	_, err := c.Check(t.Context(), `{"v":[`+strings.Repeat(`{"b":1},`, 19)+`{}]}`)
	h.Contains(t, fmt.Sprint(err), "v[0].a: is required", "v[0].c: is required", "!.b", "and 16 more")
}

func TestDroppedNullsAreNamed(t *testing.T) {
	c := checker(t, "{items: {properties: {a: {type: string}}}}", "")
	checked, err := c.Check(t.Context(), `{"v":[`+strings.Repeat(`{"a":null},`, 29)+`{"a":null}]}`)
	h.Must(t, err)
	h.Contains(t, strings.Join(checked.Notes, " "), "Not sent", "v[0].a, v[1].a", "v[24].a and 5 more.")
}

// endingContext ends once it has been asked a number of times.
type endingContext struct {
	context.Context
	asks *int
}

func (c endingContext) Err() error {
	*c.asks--
	if *c.asks < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestCheckEndsWithItsContext(t *testing.T) {
	call := `{"v":[` + strings.Repeat(`1,`, 50_000) + `1]}`
	for _, field := range []string{"{items: {enum: [1, 2]}}", "{oneOf: [{items: {type: integer}}, {type: string}]}"} {
		asks := 5
		_, err := checker(t, field, "").Check(endingContext{context.Background(), &asks}, call)
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", field, err)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	numbered := func(count int, format string) string {
		pieces := make([]string, count)
		for i := range pieces {
			pieces[i] = fmt.Sprintf(format, i%5000)
		}
		return strings.Join(pieces, ",")
	}
	for _, c := range []struct{ name, field, named, given string }{
		{"small", pets, "", `{"kind":"dog","barks":true}`},
		{"long enum", "{items: {enum: [" + numbered(5000, "v%d") + "]}}", "", "[" + numbered(50_000, `"v%d"`) + "]"},
		{"wide object", "{items: {properties: {" + numbered(5000, "p%d: {type: integer}") + "}}}", "", "[" + numbered(50_000, `{"p%d":1}`) + "]"},
		{"wrong items", "{items: {type: string}}", "", "[" + strings.Repeat("1,", 7_000_000) + "1]"},
		{"deep union", "{$ref: '@N'}", recursive, strings.Repeat(`{"n":`, 150) + "true" + strings.Repeat(`,"d":0}`, 150)},
	} {
		b.Run(c.name, func(b *testing.B) {
			checker := checker(b, c.field, c.named)
			call := `{"v":` + c.given + `}`
			b.ReportAllocs()
			for b.Loop() {
				_, _ = checker.Check(b.Context(), call)
			}
		})
	}
}
