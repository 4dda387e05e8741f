package source_test

import (
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/source"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Whatever the document's text, the Go has the same tokens, but for the content of literals.
func FuzzGoEmission(f *testing.F) {
	f.Add("`+x+`\"")
	f.Add("\"\n//go:generate false\n*/\r\x00\ufeff\xff")
	tokens := func(t testing.TB, text string) (all []string) {
		files, err := source.Package{Name: "main", ImportPath: "m"}.Files(&catalog.Catalog{
			Title:    text,
			Toolsets: []catalog.Toolset{{Name: "a", Description: text}},
			Operations: []*catalog.Operation{
				{Toolset: "a", Path: text, Fields: []string{text}, Arguments: []catalog.Argument{{Key: text, Schema: text}}},
			},
		})
		h.Must(t, err)
		for _, file := range files {
			if file.Path != "catalog.go" && file.Path != "a_tools.go" {
				continue
			}
			content := file.Content
			checkFormatted(t, file)
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile("", -1, len(content)), content, nil, scanner.ScanComments)
			for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
				if value, _ := strconv.Unquote(literal); kind == token.STRING && value == text {
					literal = "the text"
				}
				all = append(all, kind.String()+literal)
			}
		}
		return all
	}
	want := tokens(f, "some text")
	f.Fuzz(func(t *testing.T, text string) {
		if got := tokens(t, "x "+text); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}
