package tests

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const trials = 150

// random makes awkward values from a fixed seed.
type random struct{ *rand.Rand }

func seeded() random { return random{rand.New(rand.NewPCG(1, 2))} }

func (r random) text(pieces ...string) string {
	var text strings.Builder
	for range 1 + r.IntN(4) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

// value returns JSON of about the given size.
func (r random) value(size int) string {
	switch kind := r.IntN(5); {
	case size < 12:
		return []string{"null", "true", "7", "1.50", `"é"`, "[]", "{}"}[r.IntN(7)]
	case kind == 0:
		return rawjson.Quote(strings.Repeat(r.text("a", "é", `"`, "\n", "\x01", "😀", "\u2028"), size/6))
	case kind <= 2:
		items := make([]string, 1+r.IntN(min(size/6, 60)))
		for i := range items {
			items[i] = r.value(r.IntN(2 * size / len(items)))
		}
		return rawjson.Array(items)
	}
	members := make(rawjson.Object, 1+r.IntN(min(size/6, 8)*(1+9*r.IntN(2))))
	for i := range members {
		members[i] = rawjson.Member{
			Key:   []string{"id", "items", "a.b"}[i%3] + strings.Repeat("_", min(i/3, 1)) + strings.TrimPrefix(strconv.Itoa(i/3), "0"),
			Value: r.value(r.IntN(2*size/len(members) + 1)),
		}
	}
	return members.String()
}

// kin-openapi decodes only while it validates, so each request is checked against a schema whose one value is the argument.
func TestRequestsDecodeBackToTheirArguments(t *testing.T) {
	t.Parallel()
	r := seeded()
	for _, c := range []struct {
		in, style string
		explode   bool
	}{
		{"query", "form", true}, {"query", "form", false}, {"query", "pipeDelimited", false}, {"query", "spaceDelimited", false}, {"query", "deepObject", true},
		{"path", "simple", false}, {"path", "simple", true}, {"path", "label", false}, {"path", "label", true}, {"path", "matrix", false}, {"path", "matrix", true},
		{"header", "simple", false}, {"header", "simple", true}, {"form", "", false}, {"json", "", false},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			// The decoder splits after it has unescaped, so a value cannot hold its own style's delimiters.
			pieces := []string{"a", "é", "%", "%41", "+", "#", "?", "&", "/", `"`, ":", "😀"}
			isBody := c.in == "json" || c.in == "form"
			if isBody || c.in == "query" && c.explode {
				pieces = append(pieces, " ", ",", "=", "|", ";", "[", "\n")
			}
			text := func() string { return rawjson.Quote(r.text(pieces...)) }
			route := "POST /x"
			members := fmt.Sprintf("parameters: [{name: v, in: %s, required: true, style: %s, explode: %t, schema: SCHEMA}]",
				c.in, c.style, c.explode)
			switch c.in {
			case "path":
				route += "/{v}"
			case "form":
				members = body("application/x-www-form-urlencoded", "{type: object, required: [v], properties: {v: SCHEMA}}")
			case "json":
				members = body(jsonType, "{type: object, required: [v], properties: {v: SCHEMA}}")
			}
			document := h.Operation(route, "responses: {}, "+members)
			rig := h.Start(t, h.Setup{Document: strings.Replace(document, "SCHEMA", "{}", 1)})

			takesOnlyLists := strings.HasSuffix(c.style, "Delimited")
			takesObjects := c.in != "form" && !takesOnlyLists
			for range trials / 5 {
				value := text()
				schema := "type: string"
				switch kind := r.IntN(3); {
				case c.style == "deepObject" || kind == 0 && takesObjects:
					value = fmt.Sprintf(`{"a":%s,"n":%d}`, text(), r.IntN(1e9))
					schema = "type: object, properties: {a: {type: string}, n: {type: number}}"
				case kind == 1 || takesOnlyLists:
					value = rawjson.Array([]string{text(), text()})
					schema = "type: array, items: {type: string}"
				}
				rig.Succeed(t, "t_op", `{"v":`+value+`}`)
				sent := rig.API.Last(t)
				exactly := func(value string) string {
					return strings.Replace(document, "SCHEMA", "{"+schema+", enum: ["+value+"]}", 1)
				}
				if err := validate(t, exactly(value), sent); err != nil {
					t.Fatalf("%s was sent as %s %s: %v", value, sent.RequestURI, sent.Content, err)
				}
				if validate(t, exactly(`"another"`), sent) == nil {
					t.Fatal("the check cannot fail")
				}
			}
		})
	}
}

func validate(t *testing.T, document string, sent h.Request) error {
	t.Helper()
	loaded, err := openapi3.NewLoader().LoadFromData([]byte(strings.Replace(document, "3.1.0", "3.0.3", 1)))
	h.Must(t, err)
	item := loaded.Paths.Value(loaded.Paths.InMatchingOrder()[0])
	sent.Body = io.NopCloser(strings.NewReader(sent.Content))
	return openapi3filter.ValidateRequest(t.Context(), &openapi3filter.RequestValidationInput{
		Request: sent.Request, PathParams: map[string]string{"v": strings.TrimPrefix(sent.URL.Path, "/x/")},
		Route: &routers.Route{Spec: loaded, PathItem: item, Operation: item.Post},
	})
}

func TestNoArgumentChangesTheRoute(t *testing.T) {
	t.Parallel()
	routes := http.NewServeMux()
	var hit atomic.Value
	for _, pattern := range []string{"/", "/a/{x}/b/{y}", "/a/all/b/all", "/a/{x}/b/all", "/a/{x}"} {
		routes.HandleFunc(pattern, func(_ http.ResponseWriter, r *http.Request) {
			hit.Store([3]string{r.Pattern, r.PathValue("x"), r.PathValue("y")})
		})
	}
	rig := h.Start(t, h.Setup{
		Document: h.Operation("DELETE /a/{x}/b/{y}", "") + "  /a/{x}/b/all: {delete: {}}\n  /a/all/b/all: {delete: {}}",
		API:      routes.ServeHTTP,
	})
	r := seeded()
	sent := 0
	for range 4 * trials {
		pieces := []string{"", ".", "..", "/", "\\", "%2F", "%2e", "?", "#", ";", "all", "b", " ", "\x00", "{y}"}
		x := r.text(pieces...)
		y := r.text(pieces...)
		hit.Store([3]string{})
		answer := rig.Call(t, "t_op", `{"x":`+rawjson.Quote(x)+`,"y":`+rawjson.Quote(y)+`}`)
		var want [3]string
		if !answer.IsError {
			want = [3]string{"/a/{x}/b/{y}", x, y}
			sent++
		}
		if got := hit.Load(); got != want {
			t.Fatalf("%q and %q reached %q", x, y, got)
		}
	}
	if sent < trials {
		t.Errorf("only %d calls were sent", sent)
	}
}

func TestEveryResultFitsItsLimitAndItsSchema(t *testing.T) {
	t.Parallel()
	r := seeded()
	var reply atomic.Value
	const described = "{required: [id], properties: {id: {type: integer}, items: {type: array, items: {type: object}}}}"
	for _, limit := range []int{500, 2000} {
		rig := h.Start(t, h.Setup{
			Document: h.Operation("GET /x", "responses: {200: {content: {application/json: {schema: "+described+"}}}}"),
			API:      func(w http.ResponseWriter, r *http.Request) { h.Reply(jsonType, reply.Load().(string))(w, r) },
			Options:  runtimeapi.Options{MaxResult: limit},
		})
		var output jsonschema.Schema
		declared, _ := json.Marshal(rig.Server.Tools()[0].OutputSchema)
		h.Must(t, json.Unmarshal(declared, &output))
		resolved, err := output.Resolve(nil)
		h.Must(t, err)

		for range 3 * trials {
			data := r.value(r.IntN(4 * limit))
			reply.Store(data)
			call := []string{`{}`, `{}`, `{"_skip":2}`, `{"_fields":["id","items.id","a.b"]}`}[r.IntN(4)]
			answer := rig.Succeed(t, "t_op", call)
			structured, _ := json.Marshal(answer.StructuredContent)
			if diff := cmp.Diff(gjson.Parse(answer.Text).Value(), gjson.ParseBytes(structured).Value()); diff != "" {
				t.Fatalf("text and structured content differ: %s", diff)
			}
			err := resolved.Validate(gjson.Parse(answer.Text).Value())
			if err != nil || !json.Valid([]byte(answer.Text)) || len(answer.Text) > limit {
				t.Fatalf("%v, in %d bytes: %s from %s", err, len(answer.Text), answer.Text, data)
			}
			shown := answer.Get("data").Raw + answer.Get("untyped").Raw
			claimsToBeWhole := call == `{}` && !answer.Get("note").Exists()
			if shown == "" || claimsToBeWhole && shown != data {
				t.Fatalf("data was lost in silence: %s from %s", answer.Text, data)
			}
		}
	}
}

func TestFollowingSkipYieldsEachItemOnce(t *testing.T) {
	t.Parallel()
	r := seeded()
	var reply atomic.Value
	rig := h.Start(t, h.Setup{
		Document: h.Operation("GET /x", ""), Options: runtimeapi.Options{MaxResult: 1500, RateLimit: -1},
		API: func(w http.ResponseWriter, r *http.Request) { h.Reply(jsonType, reply.Load().(string))(w, r) },
	})
	for trial := range trials / 3 {
		var items, want, got []string
		for i := range 20 + r.IntN(60) {
			want = append(want, strconv.Itoa(i))
			items = append(items, fmt.Sprintf(`{"n":%d,"v":%s}`, i, r.value(r.IntN([]int{100, 100, 100, 3000}[r.IntN(4)]))))
		}
		text := strings.Repeat(r.text("a", "é", `"`, "😀", "\x02"), 2000)
		data := rawjson.Array(items)
		path := "data.#.n"
		switch trial % 3 {
		case 1:
			data = `{"total":9,"page":{"rows":` + data + `},"tail":"kept"}`
			path = "data.page.rows.#.n"
		case 2:
			data = `{"log":` + rawjson.Quote(text) + `,"tail":"kept"}`
			path = "data.log"
			want = strings.Split(text, "")
		}
		reply.Store(data)
		for call := "{}"; call != ""; {
			answer := rig.Succeed(t, "t_op", call)
			if part := answer.Get(path); part.Type == gjson.String {
				got = append(got, strings.Split(part.Str, "")...)
			} else {
				got = slices.AppendSeq(got, part.ValuesRaw())
			}
			call = answer.Get("next").Raw
			if trial%3 > 0 && answer.Get("data.tail").Str != "kept" {
				t.Fatalf("the rest was not kept: %s", answer.Text)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("trial %d: %s", trial, diff)
		}
	}
}
