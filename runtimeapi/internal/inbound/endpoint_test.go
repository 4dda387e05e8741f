package inbound

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

const (
	testMaxRequest = 200_000
	testMemoryWait = 5 * time.Second
)

// newTestEndpoint has one tool, which takes as long as it is told, and says whether it had a share and was cancelled.
func newTestEndpoint(t *testing.T, budget *memory.Budget, takes time.Duration) http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	tool := &mcp.Tool{Name: "op", InputSchema: map[string]any{"type": "object"}}
	server.AddTool(tool, func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := WithClientCancel(ctx)
		defer cancel()
		select {
		case <-ctx.Done():
		case <-time.After(takes):
		}
		text := fmt.Sprintf("share=%t cancelled=%t", memory.ShareOf(ctx) != nil, ctx.Err() != nil)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
	})
	guard, err := NewGuard(t.Context(), Access{}, Users{}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	limits := Limits{MaxRequest: testMaxRequest, Memory: budget, MemoryWait: testMemoryWait}
	return guard.Protect(NewEndpoint(func(Caller) *mcp.Server { return server }, limits))
}

// callOfSize returns a call whose id comes last.
func callOfSize(size int) string {
	const form = `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"op","arguments":{"a":"%s"}},"id":7}`
	return fmt.Sprintf(form, strings.Repeat("x", size-len(form)+len("%s")))
}

func requestOf(message string) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "http://localhost/", strings.NewReader(message))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	return request
}

// start begins a request, and returns a function that waits for its answer, which must hold each piece.
func start(t *testing.T, endpoint http.Handler, request *http.Request) (expect func(pieces ...string)) {
	answered := make(chan string, 1)
	go func() {
		response := httptest.NewRecorder()
		endpoint.ServeHTTP(response, request)
		answered <- fmt.Sprintf("HTTP %d Retry-After=%s %s", response.Code, response.Header().Get("Retry-After"), response.Body)
	}()
	synctest.Wait()
	return func(pieces ...string) {
		t.Helper()
		answer := <-answered
		for _, piece := range pieces {
			if !strings.Contains(answer, piece) {
				t.Errorf("want %s in %s", piece, answer)
			}
		}
	}
}

func TestARequestOverTheLimitIsAnsweredWithItsID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := memory.NewBudget(1 << 30)
		endpoint := newTestEndpoint(t, budget, 0)
		start(t, endpoint, requestOf(callOfSize(testMaxRequest)))("HTTP 200")
		for _, size := range []int{testMaxRequest + 1, 5 * testMaxRequest} {
			chunked := requestOf(callOfSize(size))
			chunked.ContentLength = -1
			for _, request := range []*http.Request{requestOf(callOfSize(size)), chunked} {
				start(t, endpoint, request)("HTTP 413", `"id":7,`, "nothing was sent", "limit of 200000 bytes")
			}
		}
		waiting := requestOf(callOfSize(testMaxRequest + 1))
		waiting.Header.Set("Expect", "100-continue")
		start(t, endpoint, waiting)("HTTP 413", `"id":null,`)
		if budget.Used() != 0 {
			t.Errorf("%d bytes are still counted", budget.Used())
		}
	})
}

func TestARequestWaitsForMemoryOrIsRefused(t *testing.T) {
	for takes, want := range map[time.Duration][]string{
		testMemoryWait - time.Second: {"HTTP 200", "share=true"},
		testMemoryWait + time.Second: {"HTTP 503 Retry-After=1", `"id":7,`, "nothing was sent", "waiting for memory"},
	} {
		synctest.Test(t, func(t *testing.T) {
			budget := memory.NewBudget(testMaxRequest)
			endpoint := newTestEndpoint(t, budget, takes)
			first := start(t, endpoint, requestOf(callOfSize(testMaxRequest)))
			second := start(t, endpoint, requestOf(callOfSize(testMaxRequest)))
			small := start(t, endpoint, requestOf(callOfSize(1000)))
			first("HTTP 200")
			second(want...)
			small("HTTP 200")
			if budget.Used() != 0 {
				t.Errorf("%d bytes are still counted", budget.Used())
			}
		})
	}
}

func TestACancellationReachesOnlyTheCallThatItMustMean(t *testing.T) {
	for _, c := range []struct {
		name, cancelledBy string
		calls             int
		want              string
	}{
		{"the caller's own", "a", 1, "cancelled=true"},
		{"another user's", "b", 1, "cancelled=false"},
		{"two calls with one id", "a", 2, "cancelled=false"},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				endpoint := newTestEndpoint(t, memory.NewBudget(1<<30), time.Minute)
				send := func(user, message string) func(...string) {
					request := requestOf(message)
					request.Header.Set("X-Api-Key", user)
					return start(t, endpoint, request)
				}
				var calls []func(...string)
				for range c.calls {
					calls = append(calls, send("a", callOfSize(100)))
				}
				send(c.cancelledBy, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)("HTTP 202")
				for _, expect := range calls {
					expect(c.want)
				}
			})
		})
	}
}
