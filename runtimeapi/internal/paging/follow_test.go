package paging_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const apiKey = "open-sesame"

// linking starts an API whose first reply links to target, in which $HOST is its own. others are more entries of paths.
func linking(t testing.TB, target, others string, options runtimeapi.Options) *h.Rig {
	t.Helper()
	document := h.Document(`
security: [{key: []}]
components: {securitySchemes: {key: {type: apiKey, in: query, name: key}}}
paths:
  /x: {get: {operationId: op, x-mcp: {fixed: {tenant: acme, debug: null}}, ` + parameters("q tenant debug") + `}}
  /purge: {get: {operationId: purge, x-mcp: {effect: write}}}
  /things/{id}/reset: {post: {operationId: reset}}
  /y: {get: {operationId: other, ` + parameters("q") + `}}
  ` + others)
	return h.Start(t, h.Setup{
		Document: document,
		Options:  options,
		Env:      map[string]string{"T_MCP_AUTH_KEY": apiKey},
		API: func(w http.ResponseWriter, r *http.Request) {
			if !r.URL.Query().Has("t") {
				w.Header().Set("Link", "<"+strings.ReplaceAll(target, "$HOST", r.Host)+">; rel=next")
			}
			h.Reply("application/json", `["`+strings.Repeat(r.URL.Query().Get("t")+`","`, 400)+`"]`)(w, r)
		},
	})
}

func TestWhereALinkLeads(t *testing.T) {
	const hidden = "/secrets: {get: {x-mcp: false}}"
	const hiddenByQuery = `"/x?comp=keys": {get: {x-mcp: false}}`
	const own = "?tenant=acme&t=1&key=" + apiKey
	for _, c := range []struct{ name, link, others, want string }{
		{"its own path", "http://$HOST/x?t=1", hidden, "/x" + own},
		{"its own path in other letters", "/X/?t=1", hidden, "/x" + own},
		{"a path of no operation", "/x/more?t=1", "", "/x/more" + own},
		{"another address of the list", "/users/7/x?t=1", hidden, "/x" + own},
		{"a credential", "/x?key=" + apiKey + "&t=1&echo=" + apiKey, "", "/x" + own},
		{"another credential", "/x?key=short&t=1", "", "/x" + own},
		{"another fixed value", "/x?Tenant=other&tenant[0]=other&t=1", "", "/x" + own},
		{"another method", "/x?_method=DELETE&t=1", "", "/x" + own},
		{"a pair after a semicolon", "/x?t=1;tenant=other", "", "/x?tenant=acme&t=1%3Btenant=other&key=" + apiKey},

		{"only another fixed value", "/x?tenant=other", "", ""},
		{"a parameter that is never sent", "/x?debug=1&t=1", "", ""},
		{"a credential inside a token", "/x?t=a" + apiKey, "", ""},
		{"another scheme", "https://$HOST/x?t=1", "", ""},
		{"another host", "//api.test/x?t=1", "", ""},
		{"another read", "/y?t=1", "", ""},
		{"a write", "/purge?t=1", "", ""},
		{"a write in other letters", "/Purge.json/?t=1", "", ""},
		{"a write with a variable", "/things/7/reset?t=1", "", ""},
		{"a write behind dots", "/x/%2e%2e/purge?t=1", "", ""},
		{"a write behind slashes", "/things%2F7/reset?t=1", "", ""},
		{"a write before a semicolon", "/purge;a?t=1", "", ""},
		{"a hidden operation", "/secrets?t=1", hidden, ""},
		{"one that a query selects", "/x?comp=keys&t=1", hiddenByQuery, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := linking(t, c.link, c.others, runtimeapi.Options{})
			first := rig.Succeed(t, "t_op", `{}`)
			h.Contains(t, first.Text, "!"+apiKey, "!short")
			if c.want == "" {
				h.Contains(t, first.Text, `!"next":`, "The API has more than this reply shows")
				return
			}
			h.Contains(t, rig.Succeed(t, "t_op", first.Get("next").Raw).Text, `!"next":`, "!has more")
			if got := rig.API.Last(t).RequestURI; got != c.want {
				t.Errorf("sent %s, want %s", got, c.want)
			}
		})
	}
}

func TestALinkServesOnlyTheCallThatGotIt(t *testing.T) {
	options := runtimeapi.Options{StateKey: strings.Repeat("k", 32)}
	rig := linking(t, "/x?t=1", "", options)
	next := rig.Succeed(t, "t_op", `{"q":"a"}`).Get("next").Raw
	rig.Fail(t, "t_op", strings.Replace(next, "t=1", "t=2", 1), "exactly as it came")
	rig.Fail(t, "t_op", strings.Replace(next, `"a"`, `"b"`, 1), "exactly as it came")
	rig.Fail(t, "t_other", next, "exactly as it came")
	if sent := len(rig.API.Requests()); sent != 1 {
		t.Errorf("the API got %d requests, want 1", sent)
	}
	linking(t, "", "", runtimeapi.Options{}).Fail(t, "t_op", next, "restarted")
	linking(t, "", "", options).Succeed(t, "t_op", next)
}

func TestALinkServesOnlyItsCaller(t *testing.T) {
	rig := linking(t, "/x?t=1", "", runtimeapi.Options{})
	as := func(user, arguments string) *mcp.CallToolResult {
		request := &mcp.CallToolRequest{
			Params: &mcp.CallToolParamsRaw{},
			Extra:  &mcp.RequestExtra{TokenInfo: &auth.TokenInfo{UserID: user}},
		}
		return rig.Server.Call(t.Context(), request, "t_op", json.RawMessage(arguments))
	}
	next := gjson.Get(as("ada", `{}`).Content[0].(*mcp.TextContent).Text, "next").Raw
	if !as("bob", next).IsError || as("ada", next).IsError {
		t.Errorf("%s must serve ada, and not bob", next)
	}
}

func TestACutLinkedPageIsFetchedAgainByItsLink(t *testing.T) {
	options := runtimeapi.Options{StateKey: strings.Repeat("k", 32), MaxResult: 1500}
	rig := linking(t, "/x?t=1", "", options)
	reply, err := rig.Server.Do(t.Context(), "t_op", nil)
	h.Must(t, err)
	rest := rig.Succeed(t, "t_op", reply.Next).Get("next").Raw

	replica := linking(t, "", "", options)
	h.Contains(t, replica.Succeed(t, "t_op", rest).Text, `"data":["1"`, "!items 1 to")
	_, err = rig.Server.Do(t.Context(), "t_op", json.RawMessage(rest))
	if err == nil {
		t.Error("Go code was let skip a part of a whole reply")
	}
}
