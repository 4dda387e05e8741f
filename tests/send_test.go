package tests

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func endless(mediaType, chunk string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		for r.Context().Err() == nil {
			fmt.Fprint(w, chunk)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(pause)
		}
	}
}

func TestUnboundedReplies(t *testing.T) {
	t.Parallel()
	var bomb bytes.Buffer
	zipper := gzip.NewWriter(&bomb)
	_, _ = zipper.Write(bytes.Repeat([]byte("a"), 20<<20))
	h.Must(t, zipper.Close())
	small := runtimeapi.Options{MaxReply: 100_000}
	for name, c := range map[string]struct {
		api     http.HandlerFunc
		options runtimeapi.Options
		says    string
	}{
		"endless":       {endless(jsonType, strings.Repeat("[1],", 999), 0), small, "limit of 100000 bytes"},
		"a slow stream": {endless("text/event-stream", "data: 1\n\ndata: ", 10*time.Millisecond), runtimeapi.Options{Timeout: 300 * time.Millisecond}, "more was coming"},
		"a live stream": {endless("application/x-ndjson", strings.Repeat("[1]\n", 999), 10*time.Millisecond), runtimeapi.Options{}, "still running"},
		"gzip": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			h.Reply("text/plain", bomb.String())(w, r)
		}, small, "limit of 100000 bytes"},
	} {
		overHTTP := h.Setup{Document: h.Operation("GET /x", ""), API: c.api, Options: c.options}
		inProcess := h.Setup{Document: overHTTP.Document, Options: c.options}
		inProcess.Options.APIHandler = c.api
		for way, setup := range map[string]h.Setup{"over HTTP": overHTTP, "in process": inProcess} {
			t.Run(name+" "+way, func(t *testing.T) {
				t.Parallel()
				h.Contains(t, h.Start(t, setup).Succeed(t, "t_op", `{}`).Get("note").Str, c.says)
			})
		}
	}
}

func TestWritesAreSentOnce(t *testing.T) {
	for _, route := range []string{"GET /auth.revoke", "DELETE /x", "POST /x"} {
		t.Run(route, func(t *testing.T) {
			var calls atomic.Int32
			rig := h.Start(t, h.Setup{
				Document: h.Operation(route, "parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]"),
				API: func(http.ResponseWriter, *http.Request) {
					if calls.Add(1) == 2 {
						panic(http.ErrAbortHandler)
					}
				},
			})
			rig.Succeed(t, "t_op", `{"Idempotency-Key":"k"}`)
			if r := rig.API.Last(t); r.Header.Get("Idempotency-Key") != "k" || r.TransferEncoding != nil {
				t.Errorf("sent %v, encoded as %v", r.Header, r.TransferEncoding)
			}
			rig.Fail(t, "t_op", `{"Idempotency-Key":"k"}`, "unknown")
			if calls.Load() != 2 {
				t.Errorf("the API got %d requests, want 2", calls.Load())
			}
		})
	}
}

func TestRetries(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		api   http.HandlerFunc
		tries int
		says  string
	}{
		"three tries": {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, 3, "502"},
		"half a body": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9")
			fmt.Fprint(w, "[1")
		}, 3, "tried again"},
		"a wait past the timeout": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}, 1, "3600"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig := h.Start(t, h.Setup{Document: h.Operation("GET /x", ""), API: c.api})
			rig.Fail(t, "t_op", `{}`, c.says)
			if len(rig.API.Requests()) != c.tries {
				t.Errorf("%d tries, want %d", len(rig.API.Requests()), c.tries)
			}
		})
	}
}

func TestRedirects(t *testing.T) {
	to := func(status int, target string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/x" {
				http.Redirect(w, r, target, status)
			}
		}
	}
	write := h.Operation("POST /x", body(jsonType, "{properties: {a: {}}}"))
	for status, want := range map[int]string{http.StatusTemporaryRedirect: `POST {"a":1}`, http.StatusSeeOther: "GET "} {
		rig := h.Start(t, h.Setup{Document: write, API: to(status, "/y")})
		rig.Succeed(t, "t_op", `{"a":1}`)
		if r := rig.API.Last(t); r.URL.Path != "/y" || r.Method+" "+r.Content != want {
			t.Errorf("after %d came %s %s %s", status, r.Method, r.URL, r.Content)
		}
	}

	other := h.NewAPI(t, nil)
	options := runtimeapi.Options{RedirectHosts: []string{other.Listener.Addr().String()}, Headers: http.Header{"X-Tenant": {"acme"}}}
	writer := h.Start(t, h.Setup{Document: write, API: to(http.StatusTemporaryRedirect, other.URL), Options: options})
	writer.Fail(t, "t_op", `{"a":1}`, "307")
	rig := h.Start(t, h.Setup{
		Document: h.Operation("GET /x", ""),
		API:      to(http.StatusFound, other.URL),
		Options:  options,
		Env:      map[string]string{"T_MCP_TOKEN": secret},
	})
	rig.Succeed(t, "t_op", `{}`)
	if got := other.Requests(); len(got) != 1 || got[0].Header.Get("Authorization")+got[0].Header.Get("X-Tenant") != "" {
		t.Errorf("the other host got %d requests, the last with %v", len(got), other.Last(t).Header)
	}
}

func TestCancellationAndProgress(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := make(chan struct{})
	rig := h.Start(t, h.Setup{
		Document: h.Operation("GET /x", ""),
		API: func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
			close(cancelled)
		},
		Options: runtimeapi.Options{Timeout: time.Hour},
		Client:  mcp.ClientOptions{ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() }},
	})
	parameters := &mcp.CallToolParams{Name: "t_op"}
	parameters.SetProgressToken("p")
	if _, err := rig.CallTool(ctx, parameters); err == nil {
		t.Error("a cancelled call succeeded")
	}
	<-cancelled
}
