//go:build e2e

package e2e

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func download(t *testing.T, url string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("GET %s: %s, %v", url, response.Status, err)
	}
	return content
}

// configure copies a file in testdata to a folder of its own, with each placeholder replaced by the value after it.
func configure(t *testing.T, name string, replacements ...string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	content := strings.NewReplacer(replacements...).Replace(string(read(t, "testdata/"+name)))
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func corpusDocuments(t *testing.T) []string {
	t.Helper()
	inJSON, jsonErr := filepath.Glob(corpus + "*.json")
	inYAML, yamlErr := filepath.Glob(corpus + "*.yaml")
	if inJSON == nil || inYAML == nil {
		t.Fatalf("this test needs the documents in %s: %v", corpus, errors.Join(jsonErr, yamlErr))
	}
	return append(inJSON, inYAML...)
}
