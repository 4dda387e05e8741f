package tests

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/gen"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

const savedScripts = `openapi: 3.1.0
info: {title: T, version: '1'}
paths:
  /health: {get: {operationId: health}}
  /items:
    x-mcp: false
    get: {operationId: listItems}
    post: {operationId: addItem}
  /items/{id}: {x-mcp: false, delete: {operationId: deleteItem}}
x-mcp:
  prefix: shop
  tools:
    - name: count
      description: Count the items above an id.
      effect: read
      arguments: {above: {type: integer, required: true}, step: {type: integer, default: 1}}
      script: return (await call("listItems")).filter(x => x.id > args.above).length * args.step
    - name: any
      description: Call what is asked for.
      effect: read
      arguments: {id: {type: string}}
      script: return call(args.id ?? "addItem")
    - name: purge
      description: Delete all items.
      effect: irreversible
      script: for (const x of await call("listItems")) await call("deleteItem", x)
    - name: replace
      description: Replace an item.
      effect: irreversible
      toolset: Admin
      script: 'await call("addItem"); await call("deleteItem", {id: 1})'
`

func startSavedScripts(t *testing.T, options runtimeapi.Options, client mcp.ClientOptions) *h.Rig {
	t.Helper()
	options.Scripts = script.Engine{}
	api := h.Reply("application/json", `[{"id":1},{"id":2}]`)
	return h.Start(t, h.Setup{Document: savedScripts, Options: options, Client: client, API: api})
}

func sentMethods(rig *h.Rig) string {
	var methods []string
	for _, request := range rig.API.Requests() {
		methods = append(methods, request.Method)
	}
	return strings.Join(methods, " ")
}

func TestSavedScriptIsTheOnlyWayToHiddenOperations(t *testing.T) {
	rig := startSavedScripts(t, runtimeapi.Options{}, mcp.ClientOptions{})
	rig.Fail(t, "t_count", `{}`, "above")
	rig.Fail(t, "t_count", `{"above":"x","_unchecked":true}`, "above")
	rig.Fail(t, "t_any", `{}`, "declares only read")
	rig.Fail(t, "t_any", `{"id":"listItems"}`, "is not among the operations")
	rig.Fail(t, "t_run_read", `{"script":"return call('list_items')"}`, "unknown tool")
	rig.Fail(t, "t_run_read", `{"script":"return call('count')"}`, "call it as a tool")
	for _, name := range []string{"t_list_items", "t_count"} {
		if _, err := rig.Server.Do(t.Context(), name, nil); err == nil {
			t.Errorf("Do ran %s", name)
		}
	}
	if sent := sentMethods(rig); sent != "" {
		t.Errorf("sent %s", sent)
	}
	h.Contains(t, rig.Succeed(t, "t_count", `{"above":"1"}`).Text, `"data":1`)
	h.Contains(t, rig.Succeed(t, "t_purge", `{}`).Text, `"t_delete_item":2`)
}

func TestSavedScriptsAreListedLikeOperations(t *testing.T) {
	for _, c := range []struct {
		options runtimeapi.Options
		want    string
	}{
		{runtimeapi.Options{}, "t_replace t_health t_any t_count t_purge t_more t_run_read"},
		{runtimeapi.Options{NoScripts: true, ReadOnly: true}, "t_health t_any t_count t_more"},
		{runtimeapi.Options{Toolsets: []string{"admin"}}, "t_replace t_more"},
	} {
		if got := strings.Join(startSavedScripts(t, c.options, mcp.ClientOptions{}).ToolNames(t), " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	rig := startSavedScripts(t, runtimeapi.Options{Mode: runtimeapi.ModeSearch, NoScripts: true}, mcp.ClientOptions{})
	h.Contains(t, rig.Succeed(t, "t_search", `{"query":"count items"}`).Text, "t_count", "above", "!list_items")
	h.Contains(t, rig.Succeed(t, "t_describe", `{"name":"t_count"}`).Text, "step", "!_skip")
	h.Contains(t, rig.Succeed(t, "t_call_read", `{"name":"t_count","arguments":{"above":0}}`).Text, `"data":2`)
	rig.Fail(t, "t_call_read", `{"name":"t_purge"}`, "irreversible")
}

func TestSavedScriptIsConfirmedBeforeAnyChange(t *testing.T) {
	for _, c := range []struct{ tool, action, asked, sent string }{
		{"t_purge", "accept", "/items/2", "GET DELETE DELETE"},
		{"t_purge", "decline", "/items/2", "GET"},
		{"t_replace", "accept", "Replace", "POST DELETE"},
		{"t_replace", "decline", "Replace", ""},
	} {
		var questions []string
		answer := func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			questions = append(questions, request.Params.Message)
			return &mcp.ElicitResult{Action: c.action, Content: map[string]any{"confirm": true}}, nil
		}
		rig := startSavedScripts(t, runtimeapi.Options{}, mcp.ClientOptions{ElicitationHandler: answer})
		result := rig.Call(t, c.tool, `{}`)
		if sent := sentMethods(rig); sent != c.sent || len(questions) != 1 {
			t.Fatalf("%+v: asked %q, sent %s, and got %s", c, questions, sent, result.Text)
		}
		h.Contains(t, questions[0], c.asked)
	}
}

func TestSavedScriptsNeedTheEngine(t *testing.T) {
	result, err := parse.Parse(
		t.Context(),
		parse.Options{Spec: "-", Stdin: strings.NewReader(savedScripts), Include: []string{"shop_count"}},
	)
	h.Must(t, err)
	c := result.Catalog
	table, _ := json.Marshal(c)
	h.Contains(t, string(table), "shop_count", "shop_list_items", "!shop_health", "!shop_delete_item")

	_, generating := gen.Generate(c, gen.Options{Out: t.TempDir(), Package: "shop"})
	_, serving := runtimeapi.New(c, runtimeapi.Options{BaseURL: "http://localhost"})
	if generating == nil || serving == nil {
		t.Fatalf("got %v and %v", generating, serving)
	}
	h.Contains(t, generating.Error()+serving.Error(), "--with scripts", "Options.Scripts")
}

func TestMistakenSavedScripts(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`call("listItems")).f`, `call("lsitItems")).f`, `the script calls "lsitItems", which is no operation's id; did you mean "listItems"?`},
		{"effect: irreversible", "effect: write", "the effect of shop_purge is write, but that of deleteItem"},
		{"effect: read", "efect: read", "error: the effect of count must be"},
		{"name: count", "name: health", "error: there is already a tool named shop_health"},
		{"arguments: {id: {type: string}}", "arguments: [id]", "error: a script's arguments must be an object"},
	} {
		h.Contains(t, problemsOf(t, strings.Replace(savedScripts, c.from, c.to, 1)), c.want)
	}
	if got := problemsOf(t, h.Operation("GET /x", "")+"x-mcp: {tools: [{name: a, inputSchema: {}}], servers: []}"); got != "" {
		t.Errorf("Redocly's x-mcp: %s", got)
	}
}
