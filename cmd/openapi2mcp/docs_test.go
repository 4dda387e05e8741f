package main

import (
	"flag"
	"os"
	"regexp"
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

// Each line of the README's shell blocks runs, but for the one that runs this test.
func TestREADMECommands(t *testing.T) {
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	h.Must(t, err)
	t.Setenv("GOBIN", t.TempDir())
	out := t.TempDir()

	var said string
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(readme), -1) {
		for line := range strings.Lines(block[1]) {
			line, _, _ = strings.Cut(line, "#")
			if !strings.HasPrefix(line, "go test") {
				said += shell(t, strings.NewReplacer(" --out out ", " --out "+out+" ", "out/", out+"/").Replace(line))
			}
		}
	}
	h.Contains(t, said, "Generated notes-mcp", "notes_delete_note", `"mcpServers"`)
}
