// Package golden holds the expected source, tool lists and messages for the documents in testdata.
// Refresh them with: go test ./golden -update
package golden

import (
	"encoding/json"
	"flag"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/gen"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

var update = flag.Bool("update", false, "rewrite the goldens")

// compare holds a folder of goldens to files. The suffix keeps the go command out of them.
func compare(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	if *update {
		h.Must(t, os.RemoveAll(folder))
		h.Must(t, os.MkdirAll(folder, 0o755))
		for name, content := range files {
			h.Must(t, os.WriteFile(filepath.Join(folder, name+".golden"), []byte(content), 0o644))
		}
	}
	want := map[string]string{}
	entries, err := os.ReadDir(folder)
	h.Must(t, err)
	for _, entry := range entries {
		content, err := fs.ReadFile(os.DirFS(folder), entry.Name())
		h.Must(t, err)
		want[strings.TrimSuffix(entry.Name(), ".golden")] = string(content)
	}
	if diff := cmp.Diff(want, files); diff != "" {
		t.Errorf("(-want +got), or run with -update:\n%s", diff)
	}
}

func run(t *testing.T, folder string, command ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = folder
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, said)
	}
}

// Each output is also vetted, built with a plain go build, and called.
func TestServers(t *testing.T) {
	for _, c := range []struct{ document, tool, arguments, sent string }{
		{"library.yaml", "library_get_book", `{"book_id":9007199254740993}`, "/v2/books/9007199254740993"},
		{"swagger.json", "ferry_list_crossings_using_get", `{"ports":["a","b"],"top":5}`, "/api/crossings?ports=a%7Cb&%24top=5"},
		{"hostile.yaml", "evil_init", "{\"b\":\"x\",\"q\":\"`\"}", "/%60+x+%60/a%22%60/x?q%22%0A=%60"},
	} {
		t.Run(c.document, func(t *testing.T) {
			out := t.TempDir()
			report, err := openapi2mcp.Generate(
				t.Context(),
				openapi2mcp.Options{
					Document: parse.Options{Spec: "../testdata/" + c.document, Strict: true},
					Output:   gen.Options{Out: out},
				},
			)
			h.Must(t, err)
			files := map[string]string{}
			for _, file := range report.Output.Files {
				formatted, _ := format.Source(file.Content)
				if strings.HasSuffix(file.Path, ".go") &&
					string(formatted) != string(file.Content) {
					t.Errorf("%s is not formatted", file.Path)
				}
				// What is the same in every output has one golden, or none if it is a copy.
				copied := strings.HasPrefix(file.Path, "internal/") || strings.HasPrefix(file.Path, "go.") || file.Path == "server.go"
				repeated := file.Path == "main.go" && c.document != "library.yaml"
				if !copied && !repeated {
					files[file.Path] = string(file.Content)
				}
			}

			run(t, out, "go", "vet", "./...")
			run(t, out, "go", "build", "-mod=readonly", "-o", "server.exe")
			api := h.NewAPI(t, nil)
			server := exec.Command(filepath.Join(out, "server.exe"), "--base-url", api.URL)
			client := h.Connect(t, &mcp.CommandTransport{Command: server}, nil, "")
			client.Succeed(t, c.tool, c.arguments)
			if api.Last(t).RequestURI != c.sent {
				t.Errorf("sent %s, want %s", api.Last(t).RequestURI, c.sent)
			}

			listed, err := client.ListTools(t.Context(), nil)
			h.Must(t, err)
			tools, err := json.MarshalIndent(listed.Tools, "", " ")
			h.Must(t, err)
			var inspected strings.Builder
			inspection, err := inspect.New(report.Parsed)
			h.Must(t, err)
			h.Must(t, inspection.WriteText(&inspected))
			files["tools.json"] = string(tools) + "\n"
			files["inspect.txt"] = inspected.String()
			compare(t, strings.TrimSuffix(c.document, filepath.Ext(c.document)), files)
		})
	}
}

func TestRefusals(t *testing.T) {
	documents, err := filepath.Glob("../testdata/refused/*")
	h.Must(t, err)
	messages := map[string]string{}
	for _, document := range append(documents, "../testdata/refused/absent.yaml") {
		out := filepath.Join(t.TempDir(), "out")
		_, err := openapi2mcp.Generate(
			t.Context(),
			openapi2mcp.Options{Document: parse.Options{Spec: document}, Output: gen.Options{Out: out}},
		)
		if _, written := os.Stat(out); err == nil || written == nil {
			t.Fatalf("%s was not refused, or left an output", document)
		}
		messages[filepath.Base(document)] = err.Error() + "\n"
	}
	compare(t, "refused", messages)
}
