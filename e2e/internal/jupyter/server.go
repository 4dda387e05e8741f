//go:build e2e

// Package jupyter runs a real Jupyter server for a test. Its files are in a folder that the test reads and writes without the product.
package jupyter

import (
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// Server is a Jupyter server on loopback.
type Server struct {
	// URL has no path. The paths of the document begin with /api.
	URL string
	// Token is accepted as "Authorization: token TOKEN", or as a bearer token.
	Token string
	// Root is the folder that the contents API serves.
	Root string
}

// Start starts a server with no files and no settings of the user's. It ends with the test.
func Start(t *testing.T) *Server {
	t.Helper()
	address := process.FreeAddress(t)
	s := &Server{URL: "http://" + address, Token: rand.Text(), Root: t.TempDir()}
	home := t.TempDir()

	command := process.New(t, "jupyter-server", "--no-browser", "--allow-root",
		"--ip=127.0.0.1", "--port="+process.Port(address), "--ServerApp.port_retries=0",
		"--ServerApp.root_dir="+s.Root, "--ServerApp.terminals_enabled=False", "--FileContentsManager.delete_to_trash=False")
	command.Env = []string{
		"HOME=" + home,
		"JUPYTER_CONFIG_DIR=" + filepath.Join(home, "config"),
		"JUPYTER_DATA_DIR=" + filepath.Join(home, "data"),
		"JUPYTER_RUNTIME_DIR=" + filepath.Join(home, "runtime"),
		"JUPYTER_TOKEN=" + s.Token,
	}
	command.Serve(t, address)
	return s
}

// Document saves the OpenAPI document that the server publishes, and returns the file's name.
func (s *Server) Document(t *testing.T) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/api/spec.yaml", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "token "+s.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	document, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("fetching Jupyter's document: status %d, %v: %s", response.StatusCode, err, document)
	}
	path := filepath.Join(t.TempDir(), "openapi.yaml")
	write(t, path, document)
	return path
}

// WriteFile puts a file under Root, with the folders that its name asks for.
func (s *Server) WriteFile(t *testing.T, name string, content []byte) {
	t.Helper()
	write(t, filepath.Join(s.Root, name), content)
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}
