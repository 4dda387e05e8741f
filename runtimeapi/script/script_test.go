package script_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

const shop = `openapi: 3.1.0
info: {title: T, version: '1'}
paths:
  /items:
    get: {operationId: list, parameters: [{name: page, in: query, schema: {type: integer}}]}
  /items/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get: {operationId: get}
    put: {operationId: put, requestBody: {content: {application/json: {schema: {properties: {parent: {type: integer}}}}}}}
    delete: {operationId: delete}
`

// shopAPI has three pages of two items. An item whose id is an HTTP error status answers with that status.
func shopAPI(w http.ResponseWriter, r *http.Request) {
	id, isItem := strings.CutPrefix(r.URL.Path, "/items/")
	status, _ := strconv.Atoi(id)
	switch {
	case status >= 400 && status < 600:
		http.Error(w, "no such luck", status)
	case isItem:
		h.Reply("application/json", `{"id":`+id+`}`)(w, r)
	default:
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		if page < 2 {
			w.Header().Set("Link", fmt.Sprintf(`</items?page=%d>; rel="next"`, page+1))
		}
		h.Reply("application/json", fmt.Sprintf(`[{"id":%d},{"id":%d}]`, 2*page, 2*page+1))(w, r)
	}
}

func start(t *testing.T, setup h.Setup) *h.Rig {
	t.Helper()
	if setup.Document == "" {
		setup.Document = shop
	}
	if setup.API == nil {
		setup.API = shopAPI
	}
	if setup.Options.Scripts == nil {
		setup.Options.Scripts = script.Engine{}
	}
	return h.Start(t, setup)
}

// source returns the arguments of a script tool. Each of more is a further member, as JSON.
func source(text string, more ...string) string {
	return "{" + strings.Join(append(more, `"script":`+rawjson.Quote(text)), ",") + "}"
}

func wantSent(t *testing.T, api *h.API, want string) {
	t.Helper()
	var got []string
	for _, request := range api.Requests() {
		got = append(got, request.Method+strings.TrimPrefix(request.RequestURI, "/items"))
	}
	if diff := cmp.Diff(want, strings.Join(got, " ")); diff != "" {
		t.Error(diff)
	}
}

func TestResults(t *testing.T) {
	rig := start(t, h.Setup{})
	for _, c := range []struct{ name, script, want string }{
		{"a value", `return (await call("t_get", {id: 7})).id + 1`, `{"data":8}`},
		{"a name without the prefix", `return call("get", {id: 7})`, `{"data":{"id":7}}`},
		{"pages", `return (await pages("t_list")).flat().map(x => x.id)`, `{"data":[0,1,2,3,4,5]}`},
		{"one page of several", `return (await call("t_list")).length`, `{"data":2,"note":"t_list had more pages`},
		{"paging by hand", `for (const page of [0, 1, 2]) await call("t_list", {page}); return 1`, `{"data":1}`},
		{"a caught refusal", `try { await call("t_get", {id: 404}) } catch (e) { return e.status }`, `{"data":404}`},
		{"a refusal caught by then", `return call("t_get", {id: 404}).catch(e => e.status)`, `{"data":404}`},
		{"a large integer", `return [(await call("t_get", {id: "1234567890123456789"})).id, 2n ** 64n]`,
			`{"data":["1234567890123456789","18446744073709551616"]}`},
		{"a map and a set", `return new Map([["a", new Set([1])]])`, `{"data":{"a":[1]}}`},
		{"half an emoji", `return "😀".slice(0, 1)`, `{"data":"\ufffd"}`},
		{"base64", `return [btoa("é"), atob("6Q==")]`, `{"data":["6Q==","é"]}`},
		{"a log", `console.log("a", {b: 1}); console.error(2)`, `{"log":"a {\"b\":1}\n2"}`},
		{"nothing", `1 + 1`, `{"note":"The script returned nothing.`},
		{"a comment at the end", `return 1 // one`, `{"data":1}`},
		{"no way out", `return [typeof fetch, typeof require, typeof process, typeof std, typeof os].join()`,
			`{"data":"undefined,undefined,undefined,undefined,undefined"}`},
		{"calls that are not awaited", `const ids = []; [1, 2].forEach(async id => ids.push((await call("t_get", {id})).id > 0)); return ids`,
			`{"data":[true,true],"note":"The script returned before`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := rig.Succeed(t, "t_run_read", source(c.script)).Text; !strings.HasPrefix(got, c.want) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAnErrorGivesTheLineAndTheRemedy(t *testing.T) {
	rig := start(t, h.Setup{})
	for _, c := range []struct{ name, script, line, remedy string }{
		{"syntax", "const a = 1\nconst b: number = 2", "line 2: const b: number", "plain JavaScript"},
		{"an open bracket", "if (true) {\nreturn 1\n", "line 2: return 1", "SyntaxError"},
		{"an import", `await import("fs")`, "failed", "there are only call"},
		{"fetch", "\nawait fetch('x')", "line 2", "there are only call"},
		{"a shadowed function", `const pages = await pages("t_list")`, "line 1", "name no variable"},
		{"the wrong shape", "const r = await call('t_list')\nreturn r.data.length", "line 2", "the reply's own data"},
		{"recursion", "const f = () => f() + 1\nf()", "line 1", "calls itself"},
		{"memory", "const a = []\nfor (;;) a.push(new ArrayBuffer(1e8))", "out of memory", "256 MiB"},
		{"bad JSON", "\n\nJSON.parse('{')", "line 3", "!plain JavaScript"},
		{"a refusal", "\nawait call('t_get', {id: 404})", "line 2", "no such luck"},
		{"a wrong argument", "await call('t_get', {id: 'x'})", "line 1", "id: must be an integer"},
		{"not a number", "await call('t_get', {id: 0 / 0})", "line 1", "id is NaN"},
		{"a missing await", "return {item: call('t_get', {id: 1})}", "failed", "item is a promise"},
		{"a wrong name", "await call('t_lst')", "line 1", "t_list"},
		{"a write", "await call('t_put', {id: 1})", "line 1", "t_run_write"},
		{"a failure that is not awaited", "\ncall('t_get', {id: 404}); await call('t_list')", "line 2", "404"},
		{"a failure after the return", "async function main() {\nawait call('t_get', {id: 404}) }\nmain()", "line 2", "404"},
		{"an endless wait", "await new Promise(() => {})", "failed", "nothing can settle"},
		{"too many calls", "for (let i = 0; i < 10000; i++) held('')\nawait call('t_list')", "line 2", "at most 10000 calls"},
		{"a thrown text", "throw 'enough'", "failed", "enough"},
		{"a huge value", "return 'x'.repeat(17 << 20)", "over 16777216 bytes", "only the answer"},
		{"a handle that is not held", "await held('A.1.0')", "line 1", "not held"},
	} {
		t.Run(c.name, func(t *testing.T) { rig.Fail(t, "t_run_read", source(c.script), c.line, c.remedy) })
	}
}

func TestALongValueAndALongLogAreCut(t *testing.T) {
	rig := start(t, h.Setup{})
	first := rig.Succeed(t, "t_run_write", source(`await call("t_put", {id: 1})
		for (let i = 0; i < 1e5; i++) console.log("a line of the log")
		return Array.from({length: 20000}, (_, i) => i)`))
	h.Contains(t, first.Text, `"sent":{"t_put":1}`, "The log is cut short", "do not repeat", "of 20000", `!"next"`)
	if len(first.Text) > 40000 {
		t.Errorf("the result has %d bytes", len(first.Text))
	}
	held := first.Get("held").Raw
	h.Contains(t, rig.Succeed(t, "t_more", `{"held":`+held+`,"_skip":19999}`).Text, `"data":[19999]`)
	h.Contains(t, rig.Succeed(t, "t_run_read", source(`return (await held(`+held+`)).length`)).Text, `{"data":20000`)
}

func TestAScriptMayWaiveTheCheck(t *testing.T) {
	rig := start(t, h.Setup{})
	rig.Fail(t, "t_run_write", source(`await call("t_put", {id: 1, parent: "none"})`), "_unchecked")
	rig.Succeed(t, "t_run_write", source(`await call("t_put", {id: 1, parent: "none", _unchecked: true})`))
	if got := rig.API.Last(t).Content; got != `{"parent":"none"}` {
		t.Errorf("sent %s", got)
	}
}

func TestBytesHaveTheFormOfAFileArgument(t *testing.T) {
	rig := start(t, h.Setup{API: h.Reply("image/png", "\x89PNG")})
	h.Contains(t, rig.Succeed(t, "t_run_read", source(`return call("t_list")`)).Text, `{"content_type":"image/png","base64":"iVBORw=="}`)
}

func TestEightReadsRunAtOnce(t *testing.T) {
	var running, started atomic.Int32
	var eight sync.WaitGroup
	eight.Add(8)
	rig := start(t, h.Setup{API: func(w http.ResponseWriter, r *http.Request) {
		now := running.Add(1)
		defer running.Add(-1)
		if started.Add(1) <= 8 {
			eight.Done()
			eight.Wait()
		}
		if now > 8 {
			t.Errorf("%d reads run at once", now)
		}
		shopAPI(w, r)
	}})
	answer := rig.Succeed(t, "t_run_read", source(
		`return (await Promise.all(Array.from({length: 40}, (_, id) => call("t_get", {id})))).every((item, i) => item.id === i)`))
	h.Contains(t, answer.Text, `{"data":true}`)
}

func TestWritesGoInOrderAndStopWithTheScript(t *testing.T) {
	for _, c := range []struct{ name, script, sent, says string }{
		{"all at once", `await Promise.all([1, 2, 3].map(id => call("t_put", {id})))`, "PUT/1 PUT/2 PUT/3", `{"sent":{"t_put":3}}`},
		{"not awaited", `call("t_put", {id: 1}); call("t_get", {id: 1}); call("t_put", {id: 2})`, "PUT/1 GET/1 PUT/2", `"t_put":2`},
		{"one is refused", `await Promise.all([1, 409, 3].map(id => call("t_put", {id})))`, "PUT/1 PUT/409",
			"do not repeat: 1 × t_put. The last was t_put {\"id\":1}.\nFailed, and changed nothing: 1 × t_put (status 409 for t_put {\"id\":409})."},
		{"one is unknown", `await call("t_put", {id: 502})`, "PUT/502", `check with a read before you repeat: 1 × t_put (t_put {"id":502})`},
		{"a caught failure is not hidden", `await call("t_put", {id: 409}).catch(() => {}); return 1`, "PUT/409", `"note":"Failed, and`},
		{"an error before any", `nope(); await call("t_put", {id: 1})`, "", "No change was made."},
		{"a delete", `await call("t_delete", {id: 1})`, "", "t_run_irreversible"},
		{"the pages of a write", `await pages("t_put", {id: 1})`, "", "has no pages"},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := start(t, h.Setup{})
			h.Contains(t, rig.Call(t, "t_run_write", source(c.script)).Text, c.says)
			wantSent(t, rig.API, c.sent)
		})
	}
}

func TestTheToolsFollowWhatTheCallerMayDo(t *testing.T) {
	for want, setup := range map[string]h.Setup{
		"t_run_read t_run_write t_run_irreversible": {},
		"t_run_read":         {Options: runtimeapi.Options{ReadOnly: true}},
		"":                   {Options: runtimeapi.Options{NoScripts: true}},
		"t_run_irreversible": {Document: h.Operation("DELETE /x", "")},
		"t_run_read_2":       {Document: h.Document("paths: {/x: {get: {operationId: x, x-mcp: {name: run_read, effect: read}}}}")},
	} {
		rig := start(t, setup)
		_, got, _ := strings.Cut(strings.Join(rig.ToolNames(t), " "), "t_more")
		if strings.TrimSpace(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
		manuals := 0
		for _, listed := range rig.Server.Tools() {
			manuals += strings.Count(listed.Description, "await pages(")
		}
		if manuals != min(1, len(want)) {
			t.Errorf("%q: %d tools explain scripts", want, manuals)
		}
	}
}
