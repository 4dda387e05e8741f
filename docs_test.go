package openapi2mcp_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestTheArchitectureNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	h.Must(t, err)
	listed, err := exec.CommandContext(t.Context(), "go", "list", "./...").Output()
	h.Must(t, err)
	for _, path := range strings.Fields(string(listed))[1:] {
		name := strings.TrimPrefix(path, "github.com/openapi2mcp/openapi2mcp/")
		if top, _, _ := strings.Cut(name, "/"); top == "bench" || top == "examples" {
			name = top
		}
		if !strings.Contains(string(page), "| `"+name+"` |") {
			t.Errorf("docs/architecture.md has no row for %s", name)
		}
	}
}
