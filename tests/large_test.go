package tests

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestLargeArgumentsReachTheAPIOverHTTP(t *testing.T) {
	rig, url := serveHTTP(t, h.Setup{Document: h.Operation("POST /x", body(jsonType, "{properties: {a: {}}}"))})
	arguments := `{"a":[` + strings.Repeat(`"é",`, 50000) + `1]}`
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		h.Connect(t, &mcp.StreamableClientTransport{Endpoint: url}, nil, revision).Succeed(t, "t_op", arguments)
		if got := rig.API.Last(t).Content; got != arguments {
			t.Errorf("%s: the API got %d bytes: %.50s", revision, len(got), got)
		}
	}
	spaced := ` 
{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"arguments":` + arguments + `,"name":"t_op"}}`
	h.Contains(t, post(t, url, spaced), `"status":200`)
	h.Contains(t, post(t, url, strings.Replace(spaced, "1]}", "1,]}", 1)), `!"status":200`)
}

func TestALargeMetaIsRefusedOverHTTP(t *testing.T) {
	_, url := serveHTTP(t, h.Setup{Document: h.Operation("POST /x", ""), Options: runtimeapi.Options{MaxRequest: 100000}})
	call := `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"t_op","_meta":{"a":[` + strings.Repeat("0,", 20000) + `0]}}}`
	h.Contains(t, post(t, url, call), "413", `"id":7`, "a quarter")
}
