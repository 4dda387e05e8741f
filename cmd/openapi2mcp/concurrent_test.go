package main

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// Whichever run is last, the folder is wholly its output, and no --check sees half of one.
func TestRunsAtOnce(t *testing.T) {
	install(t)
	workspace(t, nil)
	first := "generate before.yaml --module example.com/a --out "
	second := "generate after.yaml --module example.com/b --out "
	command(t, 0, first+"first")
	command(t, 0, second+"second")
	firstOutput := snapshot(t, "first")
	secondOutput := snapshot(t, "second")
	wholeDrift := strings.ReplaceAll(command(t, 1, first+"second --check"), "second", "out")

	for round := range 6 {
		lines := []string{first + "out", second + "out", first + "out --check", first + "out", second + "out"}
		if round%2 == 0 {
			h.Must(t, os.RemoveAll("out"))
			lines = lines[:2]
		}
		var runs []*exec.Cmd
		for _, line := range lines {
			run := exec.CommandContext(t.Context(), "openapi2mcp", strings.Fields(line)...)
			run.Stderr = &bytes.Buffer{}
			h.Must(t, run.Start())
			runs = append(runs, run)
		}
		for _, run := range runs {
			err := run.Wait()
			if said := run.Stderr.(*bytes.Buffer).String(); err != nil && said != wholeDrift {
				t.Errorf("%s: %v\n%s", run, err, said)
			}
		}
		if got := snapshot(t, "out"); !maps.Equal(got, firstOutput) && !maps.Equal(got, secondOutput) {
			t.Fatal("the folder is neither run's output")
		}
	}
}
