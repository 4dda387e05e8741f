//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

func (p product) testManifest(t *testing.T) {
	for name, document := range map[string]string{
		"no scheme or host": corpus + "alertmanager.yaml",
		"one scheme":        notesDocument,
		"many schemes":      corpus + "galaxy.yaml",
	} {
		t.Run(name, func(t *testing.T) {
			manifest := filepath.Join(p.generate(t, document), "manifest.json")
			process.New(t, npmPrograms+"mcpb", "validate", manifest).Run(t)
		})
	}
}
