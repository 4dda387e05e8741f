//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/jupyter"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// The tools for a file or a folder.
const (
	jupyterGet    = "jupyter_get_api_contents_by_path"
	jupyterDelete = "jupyter_delete_api_contents_by_path"
)

// jupyterJobs is one Jupyter server, and the command that serves its document. Each subtest has files of its own.
type jupyterJobs struct {
	api    *jupyter.Server
	server process.Command
}

func (p product) testJupyterJobs(t *testing.T) {
	api := jupyter.Start(t)
	server := p.With("serve", api.Document(t), "--prefix", "jupyter", "--base-url", api.URL)
	server.Env = []string{"JUPYTER_MCP_TOKEN=" + api.Token}
	j := jupyterJobs{api: api, server: server}

	t.Run("find a line", j.testFindLine)
	// These are the two ways in which a person can be asked.
	t.Run("delete/sdk", func(t *testing.T) { j.testDelete(t, client.V1) })
	t.Run("delete/client", func(t *testing.T) { j.testDelete(t, client.V2) })
	t.Run("download/as JSON", j.testDownloadAsJSON)
	t.Run("download/as bytes", j.testDownloadAsBytes)
}

func (j jupyterJobs) testFindLine(t *testing.T) {
	const wanted = "2027-01-02T03:04:05Z ERROR the disk is full"
	var log bytes.Buffer
	for i := 0; log.Len() < 309_000; i++ {
		fmt.Fprintf(&log, "2027-01-02T03:04:05Z INFO request %d was served\n", i)
		if i == 5000 {
			fmt.Fprintln(&log, wanted)
		}
	}
	j.api.WriteFile(t, "logs/server.log", log.Bytes())

	got := doJob[[]string](t, client.V2.Connect(t, overStdio(j.server)), job{
		tool: "jupyter_run_read",
		arguments: client.Object{"script": fmt.Sprintf(`
			const file = await call(%q, {path: "logs/server.log"});
			return file.content.split("\n").filter(line => line.includes("ERROR"))`, jupyterGet)},
		mostBytes: 1000,
	})
	if !slices.Equal(got.Data, []string{wanted}) {
		t.Errorf("the script found %q, want %q", got.Data, wanted)
	}
}

func (j jupyterJobs) testDelete(t *testing.T, library client.Library) {
	const count = 30
	folder := "scratch-" + string(library)
	j.api.WriteFile(t, folder+"/keep.txt", []byte("kept"))
	var doomed []string
	for i := range count {
		name := fmt.Sprintf("run-%02d.tmp", i)
		j.api.WriteFile(t, folder+"/"+name, []byte("old"))
		doomed = append(doomed, name)
	}

	c := library.Connect(t, overStdio(j.server))
	deletion := job{
		tool: "jupyter_run_irreversible",
		arguments: client.Object{"at_most": count, "script": fmt.Sprintf(`
			const folder = await call(%q, {path: %q});
			const files = folder.content.filter(file => file.name.endsWith(".tmp"));
			for (const {path} of files) await call(%q, {path});
			return files.length`, jupyterGet, folder, jupyterDelete)},
		mostBytes: 1000,
		questions: 1,
	}
	c.Answer = "decline"
	client.WantError(t, c, deletion.tool, deletion.arguments, "Not sent: 30")
	j.wantFiles(t, folder, append([]string{"keep.txt"}, doomed...))

	got := doJob[int](t, c, deletion)
	if got.Data != count || !maps.Equal(got.Sent, map[string]int{jupyterDelete: count}) {
		t.Errorf("the script returned %d and sent %v, want %d deletes", got.Data, got.Sent, count)
	}
	question := strings.Join(c.Questions, "\n")
	for _, name := range doomed {
		if !strings.Contains(question, name) {
			t.Fatalf("the question does not name %s:\n%s", name, question)
		}
	}
	j.wantFiles(t, folder, []string{"keep.txt"})
}

func (j jupyterJobs) wantFiles(t *testing.T, folder string, want []string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(j.api.Root, folder))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, entry := range entries {
		if !entry.IsDir() { // Jupyter makes a folder for checkpoints
			got = append(got, entry.Name())
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%s has %q, want %q", folder, got, want)
	}
}

// testDownloadAsJSON uses the one way that Jupyter documents, in which a file's bytes are base64 in a JSON reply.
func (j jupyterJobs) testDownloadAsJSON(t *testing.T) {
	original, saved := j.download(t, j.server, jupyterGet)
	var reply struct{ Content []byte }
	if err := json.Unmarshal(saved, &reply); err != nil || !bytes.Equal(reply.Content, original) {
		t.Errorf("the saved reply has %d bytes of content that are not the file's: %v", len(reply.Content), err)
	}
}

func (j jupyterJobs) testDownloadAsBytes(t *testing.T) {
	original, saved := j.download(t, j.server.With("--overlay", "testdata/jupyter-files.yaml"), "jupyter_download_file")
	if !bytes.Equal(saved, original) {
		t.Errorf("the %d bytes that were saved are not the file's", len(saved))
	}
}

// download gives Jupyter a binary file, and has a tool save it.
func (j jupyterJobs) download(t *testing.T, server process.Command, tool string) (original, saved []byte) {
	original = make([]byte, 150_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(original) // it never fails
	j.api.WriteFile(t, "data/weights.bin", original)

	folder := t.TempDir()
	got := doJob[struct{}](t, client.V2.Connect(t, overStdio(server.With("--files", folder))), job{
		tool:      tool,
		arguments: client.Object{"path": "data/weights.bin", "_save": "weights"},
		mostBytes: 1000,
	})
	saved = read(t, filepath.Join(folder, "weights"))
	if got.Saved.Size != len(saved) {
		t.Errorf("the result gives the size %d, and the file has %d bytes", got.Saved.Size, len(saved))
	}
	return original, saved
}
