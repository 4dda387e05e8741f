package tests

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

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

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	h.Must(t, err)
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return fmt.Sprint("HTTP ", response.StatusCode, " ", string(content))
}

// echoHeaders answers with the request's headers.
func echoHeaders(w http.ResponseWriter, r *http.Request) {
	h.Reply(jsonType, fmt.Sprintf("%q", fmt.Sprint(r.Header)))(w, r)
}

// startUpError returns why a server does not start, or "<nil>". It sends nothing.
func startUpError(t *testing.T, document string, options runtimeapi.Options, env map[string]string) string {
	t.Helper()
	options.BaseURL = "http://localhost"
	options.Logger = quiet()
	options.Getenv = func(name string) string { return env[name] }
	_, err := runtimeapi.New(h.Parse(t, document).Catalog, options)
	return fmt.Sprint(err)
}
