package openapi2mcp_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/gen"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

func ExampleGenerate() {
	out, err := os.MkdirTemp("", "notes")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(out)

	report, err := openapi2mcp.Generate(context.Background(), openapi2mcp.Options{
		Document: parse.Options{Spec: "examples/notes/openapi.yaml", Include: []string{"attachments"}},
		Output:   gen.Options{Out: out, Module: "example.com/notes-mcp"},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, tool := range report.Parsed.Tools {
		fmt.Println(tool.Name, tool.Effect)
	}
	// Output:
	// notes_add_attachment write
	// notes_get_attachment read
}

// Check writes nothing. Here it holds the example's committed output to its document.
func ExampleGenerate_check() {
	_, err := openapi2mcp.Generate(context.Background(), openapi2mcp.Options{
		Document: parse.Options{Spec: "examples/notes/openapi.yaml"},
		Output:   gen.Options{Out: "examples/notes/notesmcp", Package: "notesmcp", Runtime: gen.RuntimeImport},
		Check:    true,
	})
	fmt.Println("drift:", errors.Is(err, openapi2mcp.ErrDrift), err)
	// Output: drift: false <nil>
}
