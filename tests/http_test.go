package tests

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const (
	readAndWrite = "paths: {/x: {get: {operationId: get}, post: {operationId: add, tags: [writes]}}}"
	callGet      = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t_get"}}`
)

func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }

func serveHTTP(t *testing.T, setup h.Setup) (*h.Rig, string) {
	t.Helper()
	if setup.Document == "" {
		setup.Document = h.Document(readAndWrite)
	}
	rig := h.Start(t, setup)
	handler, err := rig.Server.Handler(t.Context())
	h.Must(t, err)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return rig, server.URL
}

// post sends one message, with headers as pairs, and returns the status, any challenge and the body.
func post(t *testing.T, url, message string, headers ...string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(message))
	h.Must(t, err)
	request.Header = http.Header{"Content-Type": {jsonType}, "Accept": {"application/json, text/event-stream"}}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	h.Must(t, err)
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return fmt.Sprint("HTTP ", response.StatusCode, " ", response.Header.Get("WWW-Authenticate"), " ", string(content))
}

func TestBothErasOverHTTP(t *testing.T) {
	_, url := serveHTTP(t, h.Setup{})
	for _, revision := range []string{"2026-07-28", "2025-11-25", "2025-03-26"} {
		client := h.Connect(t, &mcp.StreamableClientTransport{Endpoint: url}, nil, revision)
		diff := cmp.Diff([]string{"t_add", "t_get", "t_more"}, client.ToolNames(t))
		if diff != "" ||
			client.InitializeResult().ProtocolVersion != revision {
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
	arrivedOn, recorder := &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)}, httptest.NewRecorder()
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

func TestOIDCScopesAndExchange(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	h.Must(t, err)
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	issuer := h.NewAPI(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/exchange" {
			provider.ServeHTTP(w, r)
			return
		}
		claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(r.FormValue("subject_token"), ".")[1])
		h.Reply(jsonType, `{"access_token":"`+r.FormValue("audience")+"-for-"+gjson.GetBytes(claims, "sub").Str+`"}`)(w, r)
	})
	provider.SetIssuer(issuer.URL)
	const audience = "https://mcp.example/mcp"
	bearer := func(issuer, audience, subject, scope string, life time.Duration) string {
		return "Bearer " + oidctest.SignIDToken(key, "k", oidc.RS256,
			fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":%q,"scope":%q,"exp":%d}`, issuer, audience, subject, scope, time.Now().Add(life).Unix()))
	}
	rig, url := serveHTTP(t, h.Setup{Options: runtimeapi.Options{
		Access:   runtimeapi.Access{Issuer: issuer.URL, PublicURL: audience, Scope: "all", ReadScope: "look"},
		Exchange: runtimeapi.Exchange{URL: issuer.URL + "/exchange", Audience: "api"},
	}})

	h.Contains(t, post(t, url, callGet), "HTTP 401", `resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/mcp"`)
	h.Contains(t, get(t, url+"/.well-known/oauth-protected-resource/mcp"), `"resource":"`+audience, issuer.URL)
	h.Contains(t, post(t, url, callGet, "Authorization", bearer(issuer.URL, "https://other.example", "ann", "all", time.Hour)),
		"HTTP 401", "audience")
	h.Contains(t, post(t, url, callGet, "Authorization", bearer("https://other.example", audience, "ann", "all", time.Hour)),
		"HTTP 401", "issuer")
	h.Contains(t, post(t, url, callGet, "Authorization", bearer(issuer.URL, audience, "ann", "all", -time.Hour)), "HTTP 401", "expired")
	h.Contains(t, post(t, url, callGet, "Authorization", bearer(issuer.URL, audience, "ann", "other", time.Hour)), "HTTP 403",
		`error="insufficient_scope"`, `scope="all"`)

	reader := bearer(issuer.URL, audience, "bob", "look", time.Hour)
	h.Contains(t, post(t, url, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "Authorization", reader), "t_get", "!t_add",
		`"cacheScope":"private"`)
	h.Contains(t, post(t, url, `{"jsonrpc":"2.0","id":1,"method":"resources/list"}`, "Authorization", reader), "guides/x", "!guides/writes")
	h.Contains(t, post(t, url, strings.Replace(callGet, "t_get", "t_add", 1), "Authorization", reader), "HTTP 403", "insufficient_scope")
	if rig.API.Requests() != nil {
		t.Fatal("a refused call was sent")
	}
	for subject, token := range map[string]string{"ann": bearer(issuer.URL, audience, "ann", "all", time.Hour), "bob": reader} {
		h.Contains(t, post(t, url, callGet, "Authorization", token)+rig.API.Last(t).Header.Get("Authorization"), "HTTP 200",
			"Bearer api-for-"+subject)
	}
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	h.Must(t, err)
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return fmt.Sprint("HTTP ", response.StatusCode, " ", string(content))
}

// logLines is a logger's output, line by line.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestOperation(t *testing.T) {
	const trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	logs, arrived, release := make(logLines, 100), make(chan struct{}), make(chan struct{})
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
