package tests

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`

// converse serves lines, and returns the answers. The input stays open until the server has stopped.
func converse(ctx context.Context, t *testing.T, rig *h.Rig, lines ...string) *bufio.Scanner {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	t.Cleanup(func() { _ = clientOut.Close() })
	go fmt.Fprintln(clientOut, strings.Join(lines, "\r\n"))
	go func() { serverOut.CloseWithError(rig.Server.ServeStdio(ctx, serverIn, serverOut)) }()
	return bufio.NewScanner(clientIn)
}

func TestABadLineCostsOnlyItself(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: h.Document(readAndWrite), Options: runtimeapi.Options{MaxRequest: 1000}})
	answers := converse(t.Context(), t, rig, "garbage", "", `{"a":1}`, callGet+callGet, strings.Repeat("x", 100_000), hello, callGet)
	for _, want := range []string{"-32700", "-32600", "one message", "limit of 1000 bytes", "serverInfo", `"structuredContent"`} {
		answers.Scan()
		h.Contains(t, answers.Text(), want)
	}
}

func TestAStoppedServerAnswersItsCallsInFlight(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	rig := h.Start(t, h.Setup{Document: h.Document(readAndWrite), API: func(w http.ResponseWriter, _ *http.Request) {
		if ctx.Err() == nil {
			w.WriteHeader(http.StatusServiceUnavailable) // so that the call goes on past the stop
		}
		stop()
	}})
	var all string
	for answers := converse(ctx, t, rig, hello, callGet); answers.Scan(); {
		all += answers.Text()
	}
	h.Contains(t, all, `"structuredContent":{"status":200}`)
}
