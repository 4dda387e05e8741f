package result_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// FuzzSkip wants a count to skip that many items. Any other value is refused, or shows a run of the items with its true place.
func FuzzSkip(f *testing.F) {
	for _, seed := range []string{
		`0`, `7`, `"7"`, `"007"`, `199`, `200`, `1e2`, `7.0`, `-1`, `1.5`, `1e400`, `99999999999999999999`, `"4294967303"`, `null`, `[7]`,
		`""`, `" 7"`, `"~"`, `"7~"`, `"a.1.ff"`, `"a.2147483648.0"`, `"7~after.4.ff.5"`, `"~link..//localhost/y"`,
	} {
		f.Add(seed)
	}
	const length = 200
	const limit = 1000
	c := h.Parse(f, h.Operation("GET /x", "")).Catalog
	api := h.Reply(jsonType, rows(0, length))
	f.Fuzz(func(t *testing.T, value string) {
		if !gjson.Valid(value) {
			value = rawjson.Quote(value)
		}
		server := h.NewDirect(t, c, runtimeapi.Options{APIHandler: api, MaxResult: limit})
		held := server.CallAs(t, "ann", "t_op", `{}`).Get("held").Raw
		count, err := strconv.ParseUint(rawjson.Text(gjson.Parse(value)), 10, 53)
		isCount := err == nil

		for tool, arguments := range map[string]string{"t_op": `{"_skip":` + value + `}`, "t_more": `{"held":` + held + `,"_skip":` + value + `}`} {
			answer := server.CallAs(t, "ann", tool, arguments)
			if len(answer.Text) > limit || answer.IsError && isCount {
				t.Fatalf("%s %s gave %s", tool, arguments, answer.Text)
			}
			shown := int(answer.Get("data.#").Int())
			first := int(answer.Get("data.0.id").Int())
			switch {
			case answer.IsError:
				continue
			case shown == 0:
				h.Contains(t, answer.Text, "There are only 200 items")
				first = length
			default:
				wantIDs(t, ids(first, first+shown), "data.#.id", answer)
				h.Contains(t, answer.Text, fmt.Sprintf("items %d to %d of 200", first+1, first+shown))
			}
			if isCount && uint64(first) != min(count, length) {
				t.Errorf("%s %s starts at %d", tool, arguments, first)
			}
		}
	})
}

// FuzzHeld wants a handle to give its reply only to its caller, and as _skip only through its own tool. An edited one gives nothing.
func FuzzHeld(f *testing.F) {
	f.Add("bob", uint16(0), uint16(1), "a")
	f.Add("", uint16(11), uint16(1), "")
	f.Add("Ann", uint16(12), uint16(0), "A")
	f.Add("ann ", uint16(13), uint16(1), "9")
	f.Add("token", uint16(20), uint16(99), "~")
	c := h.Parse(f, h.Document("paths: {/x: {get: {operationId: op}}, /y: {get: {operationId: other}}}")).Catalog
	private := strings.ReplaceAll(rows(0, 100), "text", "ann's secret")
	f.Fuzz(func(t *testing.T, other string, at, removed uint16, inserted string) {
		server := h.NewDirect(t, c, runtimeapi.Options{APIHandler: inTurn(private, rows(0, 100)), MaxResult: 1000})
		held := server.CallAs(t, "ann", "t_op", `{}`).Get("held").Str
		reads := func(user, tool, argument, value string) bool {
			answer := server.CallAs(t, user, tool, rawjson.Object{{Key: argument, Value: rawjson.Quote(value)}}.String())
			return strings.Contains(answer.Text, "ann's secret")
		}
		handle, _, _ := strings.Cut(held, ".")
		edited := h.Edit(held, at, removed, inserted)

		for _, value := range []string{held, edited} {
			if other != "ann" && (reads(other, "t_more", "held", value) || reads(other, "t_op", "_skip", value)) {
				t.Errorf("%q read ann's reply by %s", other, value)
			}
			if reads("ann", "t_other", "_skip", value) {
				t.Errorf("another tool gave the reply for %s", value)
			}
		}
		keepsHandle := strings.HasPrefix(edited, handle+".")
		if !keepsHandle && (reads("ann", "t_more", "held", edited) || reads("ann", "t_op", "_skip", edited)) {
			t.Errorf("%s read the reply of %s", edited, held)
		}
		if !reads("ann", "t_more", "held", held) || !reads("ann", "t_op", "_skip", held) {
			t.Errorf("ann cannot read on from %s", held)
		}
	})
}

// FuzzReadingOn wants the parts of a list, a map or a text to add up to the whole, whether it is held or fetched again for each.
func FuzzReadingOn(f *testing.F) {
	for shape := range uint8(3) {
		for way := range uint8(3) {
			f.Add("é\u2028😀\"\\\n\x00<", uint16(300)*uint16(way), shape, way, way == 1)
		}
	}
	c := h.Parse(f, h.Operation("GET /x", "")).Catalog
	f.Fuzz(func(t *testing.T, text string, room uint16, shape, way uint8, isNested bool) {
		if len(text) > 30 || !utf8.ValidString(text) {
			return // each element is to fit whole
		}
		series := seriesOf(text, shape)
		body := series
		path := "data"
		if isNested {
			body = `{"before":` + rawjson.Quote(text) + `,"series":` + series + `,"after":[1]}`
			path = "data.series"
		}
		options := runtimeapi.Options{APIHandler: h.Reply(jsonType, body), MaxResult: 800 + int(room)%2000}
		server := h.NewDirect(t, c, options)

		var parts []string
		for tool, next := "t_op", `{}`; next != ""; {
			answer := server.CallAs(t, "ann", tool, next)
			part := answer.Get(path).Raw
			if len(answer.Text) > options.MaxResult || len(part) <= len("[]") || len(parts) > len(series) {
				t.Fatalf("%s %s gave %s", tool, next, answer.Text)
			}
			h.Decode(t, answer.Text)
			parts = append(parts, part[1:len(part)-1])
			next = answer.Get("next").Raw
			switch {
			case way%3 == 1:
				server = h.NewDirect(t, c, options) // another replica
			case way%3 == 2 && next != "":
				tool = "t_more"
				next = `{"held":` + answer.Get("held").Raw + `}`
			}
		}

		separator := ","
		if series[0] == '"' {
			separator = ""
		}
		if diff := cmp.Diff(series[1:len(series)-1], strings.Join(parts, separator)); diff != "" {
			t.Errorf("the %d parts are not the whole (-want +got):\n%s", len(parts), diff)
		}
	})
}

// seriesOf returns a list, a map or a text of 150 numbered elements that each hold text.
func seriesOf(text string, shape uint8) string {
	var elements []string
	var entries rawjson.Object
	for i := range 150 {
		elements = append(elements, strconv.Itoa(i)+text+" and so on")
		entries = append(entries, rawjson.Member{Key: elements[i], Value: "[]"})
	}
	return []string{rawjson.Strings(elements), entries.String(), rawjson.Quote(strings.Join(elements, ""))}[shape%3]
}
