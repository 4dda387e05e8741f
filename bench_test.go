package openapi2mcp_test

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/gen"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

// With a document this small, the time is what every run pays for the runtime's copy.
func BenchmarkGenerate(b *testing.B) {
	folder := b.TempDir()
	for i := 0; b.Loop(); i++ {
		_, err := openapi2mcp.Generate(b.Context(), openapi2mcp.Options{
			Document: parse.Options{Spec: "examples/notes/openapi.yaml"},
			Output:   gen.Options{Out: filepath.Join(folder, strconv.Itoa(i))},
		})
		h.Must(b, err)
	}
}
