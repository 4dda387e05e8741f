//go:build e2e

package e2e

import (
	"bytes"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// testScriptConfirmation would see the two notes created twice if the replica that takes the answer ran the script again.
func (d *deployment) testScriptConfirmation(t *testing.T) {
	got := runScript(t, d.connect(t, "writer"), "notes_run_irreversible", `
		for (const title of ["first", "second"]) await call("notes_create_note", {title});
		for (const id of [1, 2, 3]) await call("notes_delete_note", {id});
		return "tidied"`)
	if want := `{"data":"tidied","sent":{"notes_create_note":2,"notes_delete_note":3}}`; got != want {
		t.Errorf("the result is %s, want %s", got, want)
	}

	// A replica logs each call that a script makes, and then the script's own.
	logged := []string{strings.Join(d.outcomes(t, 0), " "), strings.Join(d.outcomes(t, 1), " ")}
	slices.Sort(logged)
	if !slices.Equal(logged, []string{"ok ok asked", "ok ok ok ok"}) {
		t.Errorf("the replicas logged %q, want one to create and ask, and the other to delete and finish", logged)
	}
	d.api.wantRequests(t, "POST first", "POST second", "DELETE", "DELETE", "DELETE")
}

// testKillDuringScript needs a Notes server.
func testKillDuringScript(t *testing.T, notes process.Command) {
	server := listen(t, notes.With("--base-url", startAPI(t, http.NotFoundHandler()), "--timeout", "1h"))
	var calling sync.WaitGroup
	t.Cleanup(calling.Wait)
	calling.Go(func() {
		c := client.Post{URL: server.URL() + "/mcp", Revision: currentRevision}
		params := &mcp.CallToolParams{Name: "notes_run_read", Arguments: client.Object{"script": "for (;;);"}}
		if result, err := c.CallTool(t.Context(), params); err == nil {
			t.Errorf("the script ended before the server did: %s", client.Text(result))
		}
	})

	// A process that had not yet read its script would end merely because its input did.
	var child int
	process.Await(t, "the script's process to be busy", func() bool {
		children := server.Children(t)
		if len(children) == 0 {
			return false
		}
		child = children[0]
		return process.UserTime(child) >= 300*time.Millisecond
	})
	defer func() {
		if !process.HasEnded(child) {
			_ = syscall.Kill(child, syscall.SIGKILL) // the test has failed already
		}
	}()
	server.Kill(t)
	process.Await(t, "the script's process to end", func() bool { return process.HasEnded(child) })
}

func (l library) testScript(t *testing.T) {
	got := runScript(t, l.connect(t, adaToken), "library_run_write", `
		const book = {shelf: "top shelf", book: "7"};
		const text = await call("library_get_book", book);
		await call("library_lend_book", book);
		return text.length`)
	if want := `{"data":1000,"sent":{"library_lend_book":1}}`; got != want {
		t.Errorf("the result is %s, want %s", got, want)
	}
	l.wantHandled(t, "GET|top shelf|7|ada|Bearer key-of-ada", "POST|top shelf|7|ada|Bearer key-of-ada")
}

// wantNoScripts checks a program that is in its module's folder, and a client of it.
func wantNoScripts(t *testing.T, program process.Command, c client.Client) {
	t.Helper()
	if bytes.Contains(read(t, filepath.Join(filepath.Dir(program.Path), "go.mod")), []byte("quickjs")) {
		t.Error("go.mod requires the script engine")
	}
	if tools := client.Tools(t, c); strings.Contains(strings.Join(tools, " "), "_run_") {
		t.Errorf("the tools are %q, want none that runs a script", tools)
	}
}

// runScript returns the text of a script's result, which must not be an error.
func runScript(t *testing.T, c client.Caller, tool, script string) string {
	t.Helper()
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: client.Object{"script": script}})
	if err != nil {
		t.Fatal(err)
	}
	if result.IsError {
		t.Fatalf("%s failed: %s", tool, client.Text(result))
	}
	return client.Text(result)
}
