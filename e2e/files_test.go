//go:build e2e

package e2e

import (
	"errors"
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

func writeFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// configure copies a file in testdata to a folder of its own, with each placeholder replaced by the value after it.
func configure(t *testing.T, name string, replacements ...string) (path string) {
	t.Helper()
	content := strings.NewReplacer(replacements...).Replace(string(read(t, "testdata/"+name)))
	return filepath.Join(writeFolder(t, map[string]string{name: content}), name)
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
