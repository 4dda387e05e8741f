package sdk

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// assume runs the test of one assumption about the SDK. If it fails, it says what has changed and what depends on that.
func assume(t *testing.T, assumption, dependent string, test func(*testing.T)) {
	t.Helper()
	if !t.Run(assumption, func(t *testing.T) { synctest.Test(t, test) }) {
		t.Errorf("this package assumes that the SDK %s, and this version does not. Change %s.", assumption, dependent)
	}
}

func TestAssumptionsOfTools(t *testing.T) {
	assume(t, "passes tools/list to middleware, with the context of Connect", "Tools.AddTo", func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
		c.expect(`"result":{"ttlMs":5,"cacheScope":"public","tools":[{`, `"quick"`)
	})
	assume(t, "passes the call of an unregistered tool to middleware", "Tools.AddTo", func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		c.send(callOf(1, "quick"))
		c.expect(`"done":true`)
	})
	assume(t, "asks an older client for a tool added during its call, and announces no change", "Tools.AddTo", func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		c.send(callOf(7, "ask"))
		id := gjson.Get(c.expect("elicitation/create"), "id").Raw
		time.Sleep(time.Second)
		c.send(`{"jsonrpc":"2.0","id":` + id + `,"result":{"action":"accept","content":{}}}`)
		c.expect(`"id":7,`, `"done":true`)
	})
}

func TestAssumptionsOfRawResults(t *testing.T) {
	assume(t, "adds no more to its own results than to a placeholder", "placeholderFor", func(t *testing.T) {
		const arguments = `,"name":"quick"}}`
		for _, method := range []string{"tools/list", "tools/call"} {
			request := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + statelessMeta + arguments
			c := connect(t, newTestServer().Server)
			c.send(request)
			if raw, encoded := sorted(t, c.expect()), sorted(t, answerOfTheSDKAlone(t, request)); raw != encoded {
				t.Errorf("got  %s\nwant %s", raw, encoded)
			}
		}
	})
	for format, asJSON := range map[string]bool{"JSON": true, "events": false} {
		assume(
			t,
			"passes an HTTP request's context on, and writes a compact message at once as "+format,
			"RawResultWriter",
			func(t *testing.T) {
				var hasWriter bool
				server := serverOf(func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
					hasWriter = rawResultWriterOf(ctx) != nil
					return rawResult(`{"done":true}`), nil
				})
				if body := post(t.Context(), server, asJSON, callOf(1, "quick")); !hasWriter || !strings.Contains(body, `{"done":true}`) {
					t.Errorf("found the writer: %t; wrote %s", hasWriter, body)
				}
			},
		)
	}
}

func TestAssumptionsOfTheHTTPEndpoint(t *testing.T) {
	assume(
		t,
		"returns from ServeHTTP only after the call has",
		"inbound.Endpoint, which then releases the call's memory",
		func(t *testing.T) {
			server := newTestServer()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			post(ctx, server.Server, true, callOf(1, "slow"))
			if server.finished.Load() != 1 {
				t.Error("the call had not finished")
			}
		},
	)
}

func TestAssumptionsOfStdio(t *testing.T) {
	assume(t, "calls DropResponse, and then Write, for a cancelled request", "connection.DropResponse", func(t *testing.T) {
		c := connect(t, newTestServer().Server)
		c.send(statelessCallOf(1, "slow"), cancellationOf(1))
		synctest.Wait()
		c.send(statelessCallOf(1, "quick"))
		c.expect(`"id":1,`, `"done":true`)
	})
	assume(
		t,
		"answers every request, even one that it does not know",
		"connection.room, which only a response releases",
		func(t *testing.T) {
			c := connect(t, newTestServer().Server)
			for _, method := range []string{"unknown", "notifications/initialized", "notifications/cancelled", "tools/call"} {
				c.send(`{"jsonrpc":"2.0","id":1,"method":"` + method + `"}`)
				c.expect(`"id":1,`)
			}
		},
	)
	assume(t, "ends a subscription at once if no list can change", "connection.stop, which waits for every request", func(t *testing.T) {
		c := connect(t, newTestServer().Server)
		c.send(
			`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{` + statelessMeta + `,"notifications":{"toolsListChanged":true}}}`,
		)
		c.expect("acknowledged")
		c.expect(`"id":1,"result"`)
	})
	assume(t, "cancels its calls when Read fails", "connection.Close", func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		_, _ = io.WriteString(c.toIn, callOf(1, "slow")+"\n")
		_ = c.toIn.Close()
		c.expectEnd(slowTime / 2)
	})
}

// answerOfTheSDKAlone answers a request with the SDK's own registry, encoder and transport.
func answerOfTheSDKAlone(t *testing.T, request string) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ServerOptions{
		SetCacheable: func(_ context.Context, _ mcp.Request, cache *mcp.Cacheable) {
			*cache = mcp.Cacheable{TTLMs: 5, CacheScope: "public"}
		},
	})
	server.AddTool(&mcp.Tool{Name: "quick", InputSchema: json.RawMessage(`{"type":"object"}`)}, newTestServer().call)
	in, toIn := io.Pipe()
	out, toOut := io.Pipe()
	defer toIn.Close()
	if _, err := server.Connect(t.Context(), &mcp.IOTransport{Reader: in, Writer: toOut}, nil); err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(toIn, request+"\n")
	var answer json.RawMessage
	if err := json.NewDecoder(out).Decode(&answer); err != nil {
		t.Fatal(err)
	}
	return string(answer)
}

// sorted returns JSON with its keys in order.
func sorted(t *testing.T, text string) string {
	encoded, err := json.Marshal(gjson.Parse(text).Value())
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

type recorderWithResults struct {
	*httptest.ResponseRecorder
	results *RawResultWriter
}

func (r recorderWithResults) Write(message []byte) (int, error) { return r.results.Write(message) }

func post(ctx context.Context, server *mcp.Server, asJSON bool, message string) string {
	recorder := httptest.NewRecorder()
	ctx, results := NewRawResultWriter(ctx, recorder, new(Buffers))
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(message))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: asJSON}
	mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		options,
	).ServeHTTP(
		recorderWithResults{recorder, results},
		request,
	)
	return recorder.Body.String()
}
