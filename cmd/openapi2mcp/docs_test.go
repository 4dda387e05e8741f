package main

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

var update = flag.Bool("update", false, "rewrite the help in docs/reference.md")

func TestReferenceHoldsTheHelp(t *testing.T) {
	const page = "../../docs/reference.md"
	content, err := os.ReadFile(page)
	h.Must(t, err)
	want := string(content)
	for _, name := range []string{"generate", "inspect", "tools", "call", "run", "config", "serve", "login"} {
		opening := "## " + name + "\n\n```text\n"
		before, rest, _ := strings.Cut(want, opening)
		_, after, _ := strings.Cut(rest, "```")
		want = before + opening + command(t, 0, name+" --help") + "```" + after
	}
	if *update {
		write(t, page, want)
	} else if diff := cmp.Diff(want, string(content)); diff != "" {
		t.Errorf("run with -update: %s", diff)
	}
}
