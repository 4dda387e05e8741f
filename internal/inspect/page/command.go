package page

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/shellword"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

// overlayFile returns a name for the download that none of the earlier overlays has, as it adds to them and replaces none.
func overlayFile(prefix string, earlier []string) string {
	name := prefix + "-tools.yaml"
	isTaken := func(path string) bool { return filepath.Base(path) == name }
	for n := 2; slices.ContainsFunc(earlier, isTaken); n++ {
		name = fmt.Sprintf("%s-tools-%d.yaml", prefix, n)
	}
	return name
}

// generateCommand returns the shell command that applies an overlay on top of options. It has no header, as that may be a secret.
func generateCommand(document string, options parse.Options, overlay string) string {
	if options.Spec == "-" {
		document = "-"
	}
	words := []string{"openapi2mcp", "generate", document}
	add := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, flag, value)
		}
	}
	if options.Prefix != "" {
		add("--prefix", options.Prefix)
	}
	add("--allow-ref", options.AllowRefs...)
	add("--include", options.Include...)
	add("--exclude", options.Exclude...)
	add("--overlay", options.Overlays...)
	add("--overlay", overlay)
	add("--out", "./server")
	return shellword.Line(words)
}
