package tests

import (
	"context"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestUncheckedSendsWhatTheDocumentForbids(t *testing.T) {
	site := withField("{type: object, required: [name], additionalProperties: false, properties: {name: {}, id: {type: integer}}}")
	runCallCases(t, []callCase{
		{name: "a type", document: site, call: `{"v":3,"_unchecked":true}`, sends: `/x {"v":3}`},
		{name: "a null", document: site, call: `{"v":null,"_unchecked":"true"}`, sends: `/x {"v":null}`},
		{name: "members", document: site, call: `{"v":{"id":"7", "b":[null]},"_unchecked":true}`, sends: `/x {"v":{"id":"7","b":[null]}}`},
		{
			name:     "a large integer",
			document: site,
			call:     `{"v":{"id":"9007199254740993"},"_unchecked":true}`,
			sends:    `/x {"v":{"id":9007199254740993}}`,
		},
		{name: "false checks", document: site, call: `{"v":3,"_unchecked":false}`, refusal: "must be an object"},
		{
			name: "an enum and a required parameter", call: `{"a":"z","_unchecked":true}`, sends: "/x?a=z",
			document: withParameters("GET /x", "{name: a, in: query, schema: {enum: [b, c]}}, {name: b, in: query, required: true}"),
		},
		{
			name: "the type of an id", call: `{"id":"me","_unchecked":true}`, sends: "/x/me",
			document: withParameters("GET /x/{id}", "{name: id, in: path, schema: {type: integer}}"),
		},
	})
}

func TestUncheckedLoosensNothingElse(t *testing.T) {
	path := func(schema string) string {
		return withParameters("GET /x/{v}", "{name: v, in: path, schema: "+schema+"}") + "  /x/me: {get: {}}\n"
	}
	fixed := func(mediaType, content string) string {
		return h.Operation("POST /x", "x-mcp: {fixed: {tenant: a}}, requestBody: {content: {"+mediaType+": {"+content+"}}}")
	}
	fields := fixed("application/json", "schema: {properties: {v: {}, tenant: {}}}")
	whole := fixed("application/json", "schema: {type: object, additionalProperties: true}")
	form := fixed("application/x-www-form-urlencoded",
		"schema: {properties: {v: {type: object, additionalProperties: false}, tenant: {}}}, encoding: {v: {style: form, explode: true}}")
	text := h.Operation("PUT /x", "requestBody: {required: true, content: {text/plain: {}}}")
	query := withParameters("GET /x", "{name: v, in: query, schema: {type: string}}")
	cases := []callCase{
		{name: "an undeclared argument", document: fields, call: `"w":1`, refusal: "w: is unknown"},
		{name: "a fixed field", document: fields, call: `"tenant":"b"`, refusal: "tenant: is unknown"},
		{name: "a fixed member", document: whole, call: `"body":{"tenant":"b"}`, refusal: "set by the server"},
		{name: "a body that cannot hold it", document: whole, call: `"body":[{"tenant":"b"}]`, refusal: "must be an object"},
		{name: "members that would be fields", document: form, call: `"v":{"tenant":"b"}`, refusal: "is unknown"},
		{name: "members that would be parameters", document: query, call: `"v":{"admin":true}`, refusal: "must be a string"},
		{name: "the server's own argument", document: query, call: `"_fields":3`, refusal: "must be an array"},
		{name: "a rounded integer", document: fields, call: `"v":[1234567890123456800]`, refusal: "looks rounded"},
		{name: "a repeated key", document: fields, call: `"v":{"a":1,"a":2}`, refusal: "given twice"},
		{name: "a missing path value", document: path("{}"), call: `"v":null`, refusal: "is required"},
		{name: "a missing text", document: text, call: `"_fields":[]`, refusal: "body: is required"},
		{name: "an empty path value", document: path("{type: integer}"), call: `"v":""`, refusal: "cannot be empty"},
		{name: "dots", document: path("{type: integer}"), call: `"v":".."`, refusal: "segment"},
		{name: "another's path", document: path("{type: integer}"), call: `"v":"me"`, refusal: "another operation"},
		{name: "a path's pattern", document: path("{pattern: 'a/[^/]+'}"), call: `"v":"a/1/b/2"`, refusal: "must match"},
		{name: "a path's enum", document: path("{enum: [start, stop]}"), call: `"v":"purge"`, refusal: "must be one of"},
	}
	for i := range cases {
		cases[i].call = `{"_unchecked":true,` + cases[i].call + `}`
	}
	runCallCases(t, cases)
}

func TestRefusalNamesUncheckedOnlyWhereItHelps(t *testing.T) {
	for _, c := range []struct {
		checks runtimeapi.Checks
		call   string
		named  bool
	}{
		{runtimeapi.ChecksAuto, `{"v":"a"}`, true},
		{runtimeapi.ChecksAuto, `{"w":1}`, false},
		{runtimeapi.ChecksAuto, `{"v":1234567890123456800}`, false},
		{runtimeapi.ChecksStrict, `{"v":"a"}`, false},
	} {
		rig := h.Start(t, h.Setup{Document: withField("{type: integer}"), Options: runtimeapi.Options{Checks: c.checks}})
		if text := rig.Call(t, "t_op", c.call).Text; strings.Contains(text, "_unchecked") != c.named {
			t.Errorf("%s, %s: %s", c.checks, c.call, text)
		}
	}
}

func TestStrictChecksRefuseUnchecked(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: withField("{type: integer}"), Options: runtimeapi.Options{Checks: runtimeapi.ChecksStrict}})
	rig.Fail(t, "t_op", `{"v":"a","_unchecked":true}`, "_unchecked: is turned off", "must be an integer")
}

func TestUncheckedCallIsStillConfirmed(t *testing.T) {
	var asked string
	decline := func(_ context.Context, question string) (bool, error) {
		asked = question
		return false, nil
	}
	rig := h.Start(t, h.Setup{Document: h.Operation("DELETE /x", ""), Options: runtimeapi.Options{Approve: decline}})
	if _, err := rig.Server.Do(t.Context(), "t_op", map[string]bool{"_unchecked": true}); err == nil || len(rig.API.Requests()) > 0 {
		t.Errorf("a call that was declined gave the error %v and %d requests", err, len(rig.API.Requests()))
	}
	h.Contains(t, asked, "_unchecked: true")
}

func TestNextPageKeepsTheWaiverAndTheDefaults(t *testing.T) {
	const pages = `{"items":[1],"page":1,"pages":2}`
	for _, c := range []struct{ document, call, sends string }{
		{
			withParameters("GET /x", "{name: page, in: query, required: true, schema: {type: integer, default: 1}}"),
			`{}`, "/x?page=2",
		},
		{
			withJSONBody("POST /x/search", "{properties: {q: {type: string}, page: {type: integer}}}"),
			`{"q":7,"_unchecked":true}`, `/x/search {"q":7,"page":2}`,
		},
	} {
		rig := h.Start(t, h.Setup{Document: c.document, API: h.Reply("application/json", pages)})
		rig.Succeed(t, "t_op", rig.Succeed(t, "t_op", c.call).Get("next").Raw)
		last := rig.API.Last(t)
		if got := strings.TrimSpace(last.RequestURI + " " + last.Content); got != c.sends {
			t.Errorf("the second request is %s, want %s", got, c.sends)
		}
	}
}
