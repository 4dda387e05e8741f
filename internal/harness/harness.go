// Package harness gives tests a real server for a document, with a real client and a loopback API.
package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// Document returns an OpenAPI 3.1 document with the given YAML at its root.
func Document(root string) string { return "openapi: 3.1.0\ninfo: {title: T, version: '1'}\n" + root }

// Operation returns a document whose one operation, "METHOD /path", is named op and has the given YAML members.
func Operation(route, members string) string {
	method, path, _ := strings.Cut(route, " ")
	return Document("paths:\n  '" + path + "':\n    " + strings.ToLower(method) + ": {operationId: op, " + members + "}\n")
}

// Write writes files, by path, into a new folder and returns it.
func Write(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return folder
}

// Parse parses a document with the prefix t.
func Parse(t testing.TB, document string) *parse.Result {
	t.Helper()
	parsed, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: strings.NewReader(document), Prefix: "t"})
	Must(t, err)
	return parsed
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test for each piece that text lacks. A piece that starts with "!" must be absent.
func Contains(t testing.TB, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if wanted, absent := strings.CutPrefix(piece, "!"); strings.Contains(text, wanted) == absent {
			t.Errorf("want %q in: %.1500s", piece, text)
		}
	}
}

// Request is one that the API got.
type Request struct {
	*http.Request
	Content string
}

// API is a loopback server that keeps its requests.
type API struct {
	*httptest.Server

	mu       sync.Mutex
	requests []Request
}

// NewAPI starts an API. With no handler it answers {}.
func NewAPI(t testing.TB, handler http.HandlerFunc) *API {
	if handler == nil {
		handler = Reply("application/json", "{}")
	}
	api := &API{}
	api.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(content)))
		api.mu.Lock()
		api.requests = append(api.requests, Request{r.Clone(context.Background()), string(content)})
		api.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(api.Close)
	return api
}

// Reply returns a handler that always gives one body.
func Reply(mediaType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.WriteString(w, body)
	}
}

// Requests returns all that the API has got.
func (a *API) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

// Last returns the latest request.
func (a *API) Last(t testing.TB) Request {
	t.Helper()
	requests := a.Requests()
	if len(requests) == 0 {
		t.Fatal("the API got no request")
	}
	return requests[len(requests)-1]
}

// Setup describes a server under test.
type Setup struct {
	Document string // in which $API is the API's URL
	API      http.HandlerFunc
	Options  runtimeapi.Options
	Env      map[string]string
	Client   mcp.ClientOptions
	// Revision is the protocol revision that the client speaks. The default is the newest.
	Revision string
}

// Rig is a running Setup.
type Rig struct {
	Client
	API    *API
	Server *runtimeapi.Server
}

// Start connects a client to a new server over stdio.
func Start(t testing.TB, setup Setup) *Rig {
	t.Helper()
	rig := &Rig{API: NewAPI(t, setup.API)}
	options := setup.Options
	if !strings.Contains(setup.Document, "url: $API}") && options.APIHandler == nil {
		options.BaseURL = cmp.Or(options.BaseURL, rig.API.URL)
	}
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	options.Getenv = func(name string) string { return setup.Env[name] }
	var err error
	rig.Server, err = runtimeapi.New(Parse(t, strings.ReplaceAll(setup.Document, "$API", rig.API.URL)).Catalog, options)
	Must(t, err)

	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(rig.Server.ServeStdio(context.Background(), serverIn, serverOut)) }()
	rig.Client = Connect(t, &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &setup.Client, setup.Revision)
	return rig
}

// Client is the official Go client.
type Client struct{ *mcp.ClientSession }

// Connect returns a client that speaks a revision, or the newest.
func Connect(t testing.TB, transport mcp.Transport, options *mcp.ClientOptions, revision string) Client {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return Client{session}
}

// Answer is a tool's result, with its text blocks joined.
type Answer struct {
	*mcp.CallToolResult
	Text string
}

// Get returns a part of the result's JSON, by gjson path.
func (a Answer) Get(path string) gjson.Result { return gjson.Get(a.Text, path) }

// Call calls a tool with JSON arguments.
func (c Client) Call(t testing.TB, name, arguments string) Answer {
	t.Helper()
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	Must(t, err)
	answer := Answer{CallToolResult: result}
	for _, block := range result.Content {
		if text, ok := block.(*mcp.TextContent); ok {
			answer.Text += text.Text
		}
	}
	return answer
}

// Succeed is Call for a call that must succeed.
func (c Client) Succeed(t testing.TB, name, arguments string) Answer {
	t.Helper()
	answer := c.Call(t, name, arguments)
	if answer.IsError {
		t.Fatalf("%s %.300s: %s", name, arguments, answer.Text)
	}
	return answer
}

// Fail calls a tool that must answer with an error that Contains the pieces.
func (c Client) Fail(t testing.TB, name, arguments string, pieces ...string) {
	t.Helper()
	answer := c.Call(t, name, arguments)
	if !answer.IsError {
		t.Errorf("%s %.300s succeeded: %.300s", name, arguments, answer.Text)
	}
	Contains(t, answer.Text, pieces...)
}

// ToolNames returns the names that the server lists.
func (c Client) ToolNames(t testing.TB) (names []string) {
	t.Helper()
	for tool, err := range c.Tools(t.Context(), nil) {
		Must(t, err)
		names = append(names, tool.Name)
	}
	return names
}
