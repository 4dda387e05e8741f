// Package golden holds the expected source, tool lists and messages for the documents in testdata.
// Refresh them with: go test ./golden -update
package golden

import (
	"bytes"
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

// Each output is also vetted, compiled and called.
func TestServers(t *testing.T) {
	for _, c := range []struct{ document, tool, arguments, sent string }{
		{"library.yaml", "library_get_book", `{"book_id":9007199254740993}`, "/v2/books/9007199254740993"},
		{"swagger.json", "ferry_list_crossings_using_get", `{"ports":["a","b"],"top":5}`, "/api/crossings?ports=a%7Cb&%24top=5"},
		{"hostile.yaml", "evil_init", "{\"b\":\"x\",\"q\":\"`\"}", "/%60+x+%60/a%22%60/x?q%22%0A=%60"},
	} {
		t.Run(c.document, func(t *testing.T) {
			parsed, err := parse.Parse(t.Context(), parse.Options{Spec: "../testdata/" + c.document, Strict: true})
			h.Must(t, err)
			output, err := gen.Generate(parsed.Catalog, gen.Options{Out: t.TempDir()})
			h.Must(t, err)
			wantFormatted(t, output.Files)

			api := h.NewAPI(t, nil)
			client := startServer(t, "../testdata/"+c.document, api)
			client.Succeed(t, c.tool, c.arguments)
			if api.Last(t).RequestURI != c.sent {
				t.Errorf("sent %s, want %s", api.Last(t).RequestURI, c.sent)
			}

			files := withoutCopies(output.Files)
			if c.document != "library.yaml" { // it is the same in every output
				delete(files, "main.go")
			}
			files["tools.json"] = listTools(t, client)
			files["inspect.txt"] = inspectAsText(t, parsed)
			compare(t, strings.TrimSuffix(c.document, filepath.Ext(c.document)), files)
		})
	}
}

// startServer generates a document's server, vets it and runs it. All servers have one folder and one module path,
// so the runtime's copy is compiled only once. Unlike go build, go run also keeps the linked program in its cache.
func startServer(t *testing.T, document string, api *h.API) h.Client {
	t.Helper()
	out := h.BuildFolder(t, "golden")
	_, err := openapi2mcp.Generate(t.Context(), openapi2mcp.Options{
		Document: parse.Options{Spec: document},
		Output:   gen.Options{Out: out, Module: "example.com/server"},
	})
	h.Must(t, err)
	if said, err := exec.CommandContext(t.Context(), "go", "vet", "-C", out, "./...").CombinedOutput(); err != nil {
		t.Fatalf("go vet: %v\n%s", err, said)
	}
	server := exec.Command("go", "run", "-C", out, "-mod=readonly", ".", "--base-url", api.URL)
	server.Stderr = t.Output()
	return h.Connect(t, &mcp.CommandTransport{Command: server}, nil, "")
}

func wantFormatted(t *testing.T, files []gen.File) {
	t.Helper()
	for _, file := range files {
		if filepath.Ext(file.Path) != ".go" {
			continue
		}
		if formatted, err := format.Source(file.Content); err != nil || !bytes.Equal(formatted, file.Content) {
			t.Errorf("%s is not formatted: %v", file.Path, err)
		}
	}
}

// withoutCopies returns, by path, the files that are not made from the runtime's source.
func withoutCopies(files []gen.File) map[string]string {
	contents := map[string]string{}
	for _, file := range files {
		isCopy := strings.HasPrefix(file.Path, "internal/") || strings.HasPrefix(file.Path, "go.") || file.Path == "server.go"
		if !isCopy {
			contents[file.Path] = string(file.Content)
		}
	}
	return contents
}

func listTools(t *testing.T, client h.Client) string {
	t.Helper()
	listed, err := client.ListTools(t.Context(), nil)
	h.Must(t, err)
	tools, err := json.MarshalIndent(listed.Tools, "", " ")
	h.Must(t, err)
	return string(tools) + "\n"
}

func inspectAsText(t *testing.T, parsed *parse.Result) string {
	t.Helper()
	report, err := inspect.New(parsed)
	h.Must(t, err)
	var text strings.Builder
	h.Must(t, report.WriteText(&text))
	return text.String()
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
