//go:build e2e

// Package host runs real MCP hosts, and lets a test play their model.
//
// A host starts only in the namespace of [Isolated], with an empty home, a made-up key, and none of the test's own variables.
package host

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// Host is a program that connects a model to MCP servers.
type Host interface {
	// Name returns what a server's config command calls the host.
	Name() string

	// prepare writes the settings into home, and returns the script that starts the host, with its arguments and variables.
	prepare(home, modelURL string, setup Setup) (process.Command, error)
	// read returns what one request to the model holds of the server's tools and their results.
	read(request []byte, server string) (turn, error)
	// callEvents returns the reply of a model that calls a tool.
	callEvents(id, server, tool, arguments string) []event
	// endEvents returns the reply of a model that has nothing more to do.
	endEvents() []event
}

// Setup connects a host to one server.
type Setup struct {
	// Server is the server's name in Settings.
	Server string
	// Settings is what the server's config command printed.
	Settings string
	// Env holds the variables, as NAME=value, of the shell from which the host is started.
	Env []string
}

// Tool is a tool as the model is given it.
type Tool struct {
	InputSchema json.RawMessage
}

// Result is a tool's result as the model is given it.
type Result struct {
	Text string
	// Images holds each image in base64.
	Images []string
}

// turn is one request to the model.
type turn struct {
	tools   map[string]Tool
	results map[string]Result // by the call's id
}

// event is one server-sent event of a model's reply. Its member "type" is also its name.
type event map[string]any

// Session is a running host that waits for its model.
type Session struct {
	// Tools are the server's tools, by the server's own names for them.
	Tools map[string]Tool

	host    Host
	server  string
	calls   int
	turns   chan turn
	replies chan []event
	exited  chan struct{}
}

// Start starts a host with no terminal, and waits until it offers the server's tools to the model. It ends with the test.
func Start(t *testing.T, host Host, setup Setup) *Session {
	t.Helper()
	requireOnlyLoopback(t)
	s := &Session{host: host, server: setup.Server, turns: make(chan turn), replies: make(chan []event), exited: make(chan struct{})}
	model := httptest.NewServer(s.model(t))
	t.Cleanup(model.Close)

	home := t.TempDir()
	script, err := host.prepare(home, model.URL, setup)
	if err != nil {
		t.Fatal(err)
	}
	s.launch(t, script, home, setup.Env)
	s.Tools = s.awaitTurn(t).tools
	return s
}

// Call has the model call a tool with a JSON object, and returns what the model is then given.
func (s *Session) Call(t *testing.T, tool, arguments string) Result {
	t.Helper()
	s.calls++
	id := fmt.Sprintf("call_%d", s.calls)
	select {
	case s.replies <- s.host.callEvents(id, s.server, tool, arguments):
	case <-s.exited:
		t.Fatalf("%s has exited", s.host.Name())
	}
	result, found := s.awaitTurn(t).results[id]
	if !found {
		t.Fatalf("the model was given no result of %s", tool)
	}
	return result
}

func (s *Session) awaitTurn(t *testing.T) turn {
	t.Helper()
	select {
	case next := <-s.turns:
		return next
	case <-s.exited:
		t.Fatalf("%s exited before it gave the model the server's tools or a result", s.host.Name())
	case <-time.After(process.HangLimit):
		t.Fatalf("%s did not ask the model within %s", s.host.Name(), process.HangLimit)
	}
	return turn{}
}

// launch runs a host's script with Node. When the test ends, it kills the host's process group, and shows the output if the test has failed.
func (s *Session) launch(t *testing.T, script process.Command, home string, shell []string) {
	t.Helper()
	path, err := filepath.Abs(script.Path)
	if err != nil {
		t.Fatal(err)
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()

	cmd := exec.CommandContext(t.Context(), process.New(t, "node").Path, append([]string{path}, script.Args...)...)
	cmd.Dir = home
	cmd.Env = append([]string{"HOME=" + home, "TMPDIR=" + t.TempDir(), "PATH=/usr/bin:/bin"}, script.Env...)
	cmd.Env = append(cmd.Env, shell...)
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(s.exited)
		_ = cmd.Wait() // it is killed, unless it fails, and then its output says why
	}()
	t.Cleanup(func() {
		<-s.exited
		if output, err := os.ReadFile(log.Name()); err == nil && t.Failed() {
			t.Logf("output of %s:\n%s", s.host.Name(), output)
		}
	})
}

// model returns the handler that passes the host's requests to the test, and the test's calls back.
func (s *Session) model(t *testing.T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, err := io.ReadAll(r.Body)
		if err != nil || r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		asked, err := s.host.read(request, s.server)
		if err != nil {
			t.Errorf("%s %s: %v", r.Method, r.URL, err)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, e := range s.reply(t.Context(), asked) {
			data, _ := json.Marshal(e) // it holds only strings, numbers, lists and maps
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", e["type"], data)
		}
	}
}

func (s *Session) reply(ctx context.Context, asked turn) []event {
	// A host also asks a model for things of its own, such as a title.
	if len(asked.tools) == 0 {
		return s.host.endEvents()
	}
	select {
	case s.turns <- asked:
	case <-ctx.Done():
		return nil
	}
	select {
	case events := <-s.replies:
		return events
	case <-ctx.Done():
		return nil
	}
}
