package tests

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestEachRevisionOverHTTP(t *testing.T) {
	_, url := serveHTTP(t, h.Setup{})
	for _, revision := range []string{"2026-07-28", "2025-11-25", "2025-03-26"} {
		client := h.Connect(t, &mcp.StreamableClientTransport{Endpoint: url}, nil, revision)
		diff := cmp.Diff([]string{"t_add", "t_get", "t_more"}, client.ToolNames(t))
		if diff != "" || client.InitializeResult().ProtocolVersion != revision {
			t.Errorf("%s as %s: %s", revision, client.InitializeResult().ProtocolVersion, diff)
		}
		h.Contains(t, client.Succeed(t, "t_get", `{}`).Text, `{"status":200,"data":{}}`)
	}
}

func TestHostOriginAndSize(t *testing.T) {
	_, url := serveHTTP(t, h.Setup{
		Options: runtimeapi.Options{
			MaxRequest: 1000,
			Access:     runtimeapi.Access{Hosts: []string{"mcp.example"}, Origins: []string{"https://app.example"}},
		},
	})
	h.Contains(t, post(t, url, callGet, "Host", "evil.example"), "HTTP 403", "Options.Access.Hosts")
	h.Contains(t, post(t, url, callGet, "Origin", "https://evil.example"), "HTTP 403", "Options.Access.Origins")
	h.Contains(t, post(t, url, callGet, "Host", "mcp.example:443", "Origin", "https://app.example"), "HTTP 200")
	h.Contains(t, post(t, url, callGet+strings.Repeat(" ", 1000)), "HTTP 413")
}

func TestOtherMachinesNeedAuthentication(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: h.Document(readAndWrite)})
	h.Contains(t, fmt.Sprint(rig.Server.ListenAndServe(t.Context(), runtimeapi.Listening{Address: "0.0.0.0:0"})), "Options.Access.Token")

	handler, err := rig.Server.Handler(t.Context())
	h.Must(t, err)
	arrivedOn := &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)}
	recorder := httptest.NewRecorder()
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, arrivedOn)
	handler.ServeHTTP(recorder, httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/", nil))
	h.Contains(t, recorder.Body.String(), "only on loopback")
}

func TestStaticTokenAndEachUsersOwnCredential(t *testing.T) {
	rig, url := serveHTTP(t, h.Setup{
		Options: runtimeapi.Options{
			Access:     runtimeapi.Access{Token: "the-inbound-token"},
			UserHeader: "X-Mine",
		},
		Env: map[string]string{"T_MCP_TOKEN": "the-operator's"},
		API: func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Authorization")) },
	})
	h.Contains(t, post(t, url, callGet), "HTTP 401 Bearer", "!error=")
	h.Contains(t, post(t, url, callGet, "Authorization", "Bearer wrong"), "HTTP 401", "invalid_token")
	h.Contains(t, post(t, url, callGet, "Authorization", "Bearer the-inbound-token"), `"isError":true`, "X-Mine")
	for i, user := range []string{"token-of-ann", "token-of-bob"} {
		h.Contains(t, post(t, url, callGet, "Authorization", "bearer the-inbound-token", "X-Mine", user), "MASKED", "!"+user)
		if requests := rig.API.Requests(); len(requests) != i+1 || requests[i].Header.Get("Authorization") != "Bearer "+user {
			t.Errorf("%d requests, the last with %v", len(requests), rig.API.Last(t).Header)
		}
	}
}

// logLines is a logger's output, line by line.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestHealthMetricsLogsAndStopping(t *testing.T) {
	const trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	logs := make(logLines, 100)
	arrived := make(chan struct{})
	release := make(chan struct{})
	rig := h.Start(t, h.Setup{
		Document: h.Document(readAndWrite),
		Options:  runtimeapi.Options{Logger: slog.New(slog.NewJSONHandler(logs, nil)), LogCalls: true, MaxInFlight: 1},
		API: func(http.ResponseWriter, *http.Request) {
			close(arrived)
			<-release
		},
	})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := rig.Server.ListenAndServe(ctx, runtimeapi.Listening{Address: ":0"}); err != nil {
			t.Error(err)
		}
	})
	url := strings.TrimSuffix(gjson.Get(<-logs, "url").Str, "/mcp")
	h.Contains(t, url+get(t, url+"/readyz")+get(t, url+"/healthz"), "http://127.0.0.1:", "HTTP 200 ok\nHTTP 200 ok")

	running.Go(func() {
		h.Contains(t, post(t, url+"/mcp", callGet, "Traceparent", trace), `"structuredContent":{"status":200}`)
	})
	<-arrived
	h.Contains(t, rig.API.Last(t).Header.Get("Traceparent"), trace)
	h.Contains(t, post(t, url+"/mcp", callGet), "in flight")
	h.Contains(t, <-logs, `"outcome":"limited"`)
	h.Contains(t, get(t, url+"/metrics"), "mcp_tool_calls_in_flight 1",
		`mcp_tool_calls_total{tool="t_get",effect="read",outcome="limited",status="0"} 1`)

	stop()
	h.Contains(t, <-logs, "stopping")
	close(release)
	running.Wait()
	h.Contains(t, <-logs, `"msg":"call","tool":"t_get","effect":"read","caller":"127.0.0.1","status":200,"outcome":"ok","ms":`)
}

func TestRateLimitIsPerCaller(t *testing.T) {
	rig, url := serveHTTP(t, h.Setup{Options: runtimeapi.Options{RateLimit: 0.001}})
	rig.Succeed(t, "t_get", `{}`)
	rig.Fail(t, "t_get", `{}`, "rate limit")
	h.Contains(t, post(t, url, callGet), "!rate limit")
}

func TestAnOlderClientCancelsByARequestOfItsOwn(t *testing.T) {
	arrived := make(chan struct{})
	_, url := serveHTTP(t, h.Setup{Options: runtimeapi.Options{Timeout: time.Hour}, API: func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
	}})
	var call sync.WaitGroup
	call.Go(func() { h.Contains(t, post(t, url, callGet), "canceled") })
	<-arrived
	post(t, url, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	call.Wait()
}

func TestLargeArgumentsReachTheAPIOverHTTP(t *testing.T) {
	rig, url := serveHTTP(t, h.Setup{Document: h.Operation("POST /x", body(jsonType, "{properties: {a: {}}}"))})
	arguments := `{"a":[` + strings.Repeat(`"é",`, 50000) + `1]}`
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		h.Connect(t, &mcp.StreamableClientTransport{Endpoint: url}, nil, revision).Succeed(t, "t_op", arguments)
		if got := rig.API.Last(t).Content; got != arguments {
			t.Errorf("%s: the API got %d bytes: %.50s", revision, len(got), got)
		}
	}
	spaced := " \n" + `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"arguments":` + arguments + `,"name":"t_op"}}`
	h.Contains(t, post(t, url, spaced), `"status":200`)
	h.Contains(t, post(t, url, strings.Replace(spaced, "1]}", "1,]}", 1)), `!"status":200`)
}

func TestALargeMetaIsRefusedOverHTTP(t *testing.T) {
	_, url := serveHTTP(t, h.Setup{Document: h.Operation("POST /x", ""), Options: runtimeapi.Options{MaxRequest: 100000}})
	call := `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"t_op","_meta":{"a":[` + strings.Repeat("0,", 20000) + `0]}}}`
	h.Contains(t, post(t, url, call), "413", `"id":7`, "a quarter")
}
