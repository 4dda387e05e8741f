package tests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestMiddleware(t *testing.T) {
	around := func(next runtimeapi.Handler) runtimeapi.Handler {
		return func(ctx context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
			switch {
			case strings.Contains(call.Arguments, "refuse"):
				return nil, errors.New("not on a Friday")
			case strings.Contains(call.Arguments, "panic"):
				panic("with " + secret)
			}
			call.Request.Header.Set("X-Edited", "yes")
			call.Request.Body = io.NopCloser(strings.NewReader(`{"a":"a longer body"}`))
			result, err := next(ctx, call)
			if err == nil {
				result.Data = "{\n\"was\": " + result.Data + "}"
			}
			return result, err
		}
	}
	rig := h.Start(t, h.Setup{
		Document: h.Operation("POST /x", body(jsonType, "{properties: {a: {}}}")),
		Options:  runtimeapi.Options{Middleware: []runtimeapi.Middleware{around}},
	})
	rig.Fail(t, "t_op", `{"a":"refuse"}`, "Not on a Friday")
	rig.Fail(t, "t_op", `{"a":"panic"}`, "failed on this call", "!"+secret)
	h.Contains(t, rig.Succeed(t, "t_op", `{}`).Text, `"data":{"was":{}}`)
	if got := rig.API.Requests(); len(got) != 1 || got[0].Header.Get("X-Edited") != "yes" || got[0].Content != `{"a":"a longer body"}` {
		t.Errorf("the API got %+v", got)
	}
}

func TestAHandWrittenToolIsConfirmedAndFilteredLikeAnyOther(t *testing.T) {
	tools := []runtimeapi.Tool{{
		Definition: &mcp.Tool{Name: "tidy", InputSchema: json.RawMessage(`{"type":"object"}`)},
		Handler: func(ctx context.Context, server *runtimeapi.Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return server.Call(ctx, request, "t_op", map[string]int{"id": 7}), nil
		},
	}}
	document := h.Operation("DELETE /x/{id}", "") + "  /y: {get: {}}"
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		var asked string
		rig := h.Start(t,
			h.Setup{Document: document, Options: runtimeapi.Options{Tools: tools}, Client: answering("accept", &asked), Revision: revision})
		rig.Succeed(t, "tidy", `{}`)
		h.Contains(t, asked+rig.API.Last(t).RequestURI, "`id: 7`/x/7")
	}
	diff := cmp.Diff([]string{"t_get_y", "t_more"},
		h.Start(t, h.Setup{Document: document, Options: runtimeapi.Options{Tools: tools, ReadOnly: true}}).ToolNames(t))
	if diff != "" {
		t.Error(diff)
	}
}

func TestInProcessCallsPassTheAPIsOwnMiddleware(t *testing.T) {
	rig := h.Start(t, h.Setup{
		Document: h.Operation("POST /x/{id}", "") + "servers: [{url: /v1}]",
		Env:      map[string]string{"T_MCP_TOKEN": secret},
		Options: runtimeapi.Options{
			APIHandler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasSuffix(r.URL.Path, "panic") {
					panic("in the API")
				}
				hasToken := r.Header.Get("Authorization") == "Bearer "+secret
				h.Reply("text/plain", fmt.Sprint(r.RequestURI, " with the token: ", hasToken))(w, r)
			}),
		},
	})
	rig.Fail(t, "t_op", `{"id":"panic"}`, "unknown")
	h.Contains(t, rig.Succeed(t, "t_op", `{"id":"a/b"}`).Text, "/v1/x/a%2Fb with the token: true")
}
