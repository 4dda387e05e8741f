package sdk

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

const (
	batchedRevision = "2025-03-26"
	statelessMeta   = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	slowTime        = 10 * time.Second
)

func rawResult(object string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: object}}, StructuredContent: rawjson.Value(object)}
}

// testServer has the tools quick, slow, large and ask, and counts their calls.
type testServer struct {
	*mcp.Server
	begun, finished atomic.Int64
}

func newTestServer() *testServer {
	s := &testServer{}
	s.Server = serverOf(s.call, &mcp.Tool{Name: "quick", InputSchema: json.RawMessage(`{"type":"object"}`)})
	return s
}

func serverOf(call mcp.ToolHandler, list ...*mcp.Tool) *mcp.Server {
	capabilities := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ServerOptions{Capabilities: capabilities})
	Tools{
		List:        func() []*mcp.Tool { return list },
		Caching:     mcp.Cacheable{TTLMs: 5, CacheScope: "public"},
		Call:        call,
		MayAsk:      func(name string) bool { return name == "ask" },
		HandWritten: func(name string) bool { return name == "own" },
	}.AddTo(server)
	return server
}

func (s *testServer) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s.begun.Add(1)
	switch name := request.Params.Name; {
	case name == "slow":
		select {
		case <-time.After(slowTime):
		case <-ctx.Done():
			return rawResult(`{"cancelled":true}`), nil
		}
	case name == "large":
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.Repeat("x", largeResult)}}}, nil
	case name == "ask" && request.Params.InputResponses == nil:
		question := &mcp.ElicitParams{Mode: "form", Message: "Sure?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": question}}, nil
	}
	s.finished.Add(1)
	return rawResult(`{"done":true}`), nil
}

// client writes lines to a Stdio, and reads its lines. Its tests run in a synctest bubble.
type client struct {
	t      *testing.T
	toIn   *io.PipeWriter
	out    *io.PipeReader
	lines  *bufio.Reader
	memory *memory.Budget
	stop   context.CancelFunc
	ended  chan error
}

const (
	testMaxRequest    = 1000
	testMaxUnanswered = 8
)

func connect(t *testing.T, server *mcp.Server) *client {
	in, toIn := io.Pipe()
	out, toOut := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	c := &client{
		t:      t,
		toIn:   toIn,
		out:    out,
		lines:  bufio.NewReader(out),
		memory: memory.NewBudget(1 << 20),
		stop:   stop,
		ended:  make(chan error, 1),
	}
	stdio := Stdio{
		MaxRequest:         testMaxRequest,
		MaxUnanswered:      testMaxUnanswered,
		MaxUnansweredBytes: testMaxUnanswered * testMaxRequest,
		MaxWaitingBytes:    2 * largeResult,
		Memory:             c.memory,
		Grace:              time.Minute,
	}
	go func() {
		c.ended <- stdio.Serve(ctx, server, in, toOut)
		_ = toOut.Close()
	}()
	t.Cleanup(func() { _ = out.Close() })
	return c
}

func initialized(t *testing.T, server *mcp.Server, revision string) *client {
	t.Helper()
	c := connect(t, server)
	c.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + revision +
		`","capabilities":{"elicitation":{}},"clientInfo":{"name":"c","version":"1"}}}`)
	c.expect("serverInfo")
	return c
}

func callOf(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, tool)
}

func statelessCallOf(id int, tool string) string {
	return strings.Replace(callOf(id, tool), `"params":{`, `"params":{`+statelessMeta+`,`, 1)
}

func cancellationOf(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

// send does not wait for the server to read.
func (c *client) send(lines ...string) { go fmt.Fprintln(c.toIn, strings.Join(lines, "\n")) }

// expect reads a line, which must be JSON and hold each piece.
func (c *client) expect(pieces ...string) string {
	c.t.Helper()
	// Without a limit, a missing line would be a deadlock, which ends all tests with no word of its cause.
	limit := time.AfterFunc(time.Hour, func() { _ = c.out.Close() })
	defer limit.Stop()
	line, err := c.lines.ReadString('\n')
	if err != nil || !json.Valid([]byte(line)) {
		c.t.Fatalf("want a line of JSON with %q, got %.300q, %v", pieces, line, err)
	}
	for _, piece := range pieces {
		if !strings.Contains(line, piece) {
			c.t.Errorf("want %s in %.500s", piece, line)
		}
	}
	return line
}

// expectEnd waits for Serve to return nil within limit.
func (c *client) expectEnd(limit time.Duration) {
	c.t.Helper()
	select {
	case err := <-c.ended:
		if err != nil {
			c.t.Error(err)
		}
	case <-time.After(limit):
		c.t.Errorf("the server is still running after %s", limit)
	}
}
