package runtimeapi_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// callAs calls t_op with a user's token, and with further members of its params. It returns the answer's body.
func callAs(handler http.Handler, user, members string) string {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
	message := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t_op",` + members + meta + `}}`
	request := httptest.NewRequest(http.MethodPost, "http://localhost/", strings.NewReader(message))
	request.Header = http.Header{
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2026-07-28"},
		"Mcp-Method":           {"tools/call"},
		"Mcp-Name":             {"t_op"},
		"Authorization":        {"Bearer secret-of-" + user},
		"X-Request-Id":         {members},
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response.Body.String()
}

func TestUsersBehindAProgramsOwnAuthentication(t *testing.T) {
	userOf := func(r *http.Request) string {
		return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer secret-of-")
	}
	withTokenInfo := auth.RequireBearerToken(func(_ context.Context, _ string, r *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: userOf(r), Expiration: time.Now().Add(time.Hour)}, nil
	}, nil)
	for _, c := range []struct {
		name                    string
		identify                func(*http.Request) string
		tokenInfo, addTo, named bool
	}{
		{name: "Identify", identify: userOf, named: true},
		{name: "Identify returns the credential", identify: func(r *http.Request) string { return r.Header.Get("Authorization") }, named: true},
		{name: "token information", tokenInfo: true, named: true},
		{name: "token information with AddTo", tokenInfo: true, addTo: true, named: true},
		{name: "only headers"},
		{name: "only headers with AddTo", addTo: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			var log strings.Builder
			rig := h.Start(t, h.Setup{Document: h.Operation("DELETE /x", ""), Options: runtimeapi.Options{
				Identify:  c.identify,
				RateLimit: 0.3, // a burst of three
				LogCalls:  true,
				Logger:    slog.New(slog.NewTextHandler(&log, nil)),
			}})
			handler, err := rig.Server.Handler(t.Context())
			h.Must(t, err)
			if c.addTo {
				own := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
				rig.Server.AddTo(own)
				options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}
				handler = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return own }, options)
			}
			if c.tokenInfo {
				handler = withTokenInfo(handler)
			}

			state := gjson.Get(callAs(handler, "a", ""), "result.requestState").Raw
			approval := `"requestState":` + state + `,"inputResponses":{"confirm":{"action":"accept","content":{"confirm":true}}},`
			h.Contains(t, callAs(handler, "b", approval), "not for this call")
			h.Contains(t, callAs(handler, "a", approval), `"status":200`)
			if sent := len(rig.API.Requests()); sent != 1 {
				t.Errorf("%d requests were sent, want 1", sent)
			}
			if limited := strings.Contains(callAs(handler, "c", ""), "rate limit"); limited == c.named {
				t.Errorf("a third user met the rate limit: %t", limited)
			}
			h.Contains(t, log.String(), "caller=", "!secret-of")
		})
	}
}

func TestAHandWrittenToolWithJSONOfManyLines(t *testing.T) {
	object := json.RawMessage("{\n  \"type\": \"object\"\n}")
	tool := runtimeapi.Tool{
		Definition: &mcp.Tool{Name: "own", InputSchema: object, OutputSchema: object},
		Handler: func(context.Context, *runtimeapi.Server, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{StructuredContent: object}, nil
		},
	}
	rig := h.Start(t, h.Setup{Document: h.Operation("GET /x", ""), Options: runtimeapi.Options{Tools: []runtimeapi.Tool{tool}}})
	// The Go client reads JSON across lines, so the lines are looked at here.
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	for method, want := range map[string]string{"tools/list": `"name":"own"`, "tools/call": `"structuredContent":{"type":"object"}`} {
		var out strings.Builder
		request := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{"name":"own",` + meta + `}}`
		h.Must(t, rig.Server.ServeStdio(t.Context(), io.NopCloser(strings.NewReader(request)), &out))
		h.Contains(t, strings.TrimSuffix(out.String(), "\n"), want, "!\n")
	}
}
