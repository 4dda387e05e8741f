package module

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

var update = flag.Bool("update", false, "rewrite the files in tidy")

// The files in tidy are what go mod tidy leaves of this module's go.mod and go.sum, in a module that holds only
// a copy of the runtime. So a server gets the versions that the runtime is tested with.
func TestTidyFiles(t *testing.T) {
	want := map[string]string{}
	others := slices.DeleteFunc(runtimecopy.AllParts(), func(part runtimecopy.Part) bool { return part.SelfContained })
	for _, set := range others.Subsets() {
		folder := tidyModule(t, set)
		want[setName(set.Names())+".mod"] = readFile(t, filepath.Join(folder, "go.mod"))
		want[setName(set.Names())+".sum"] = readFile(t, filepath.Join(folder, "go.sum"))
	}
	for _, part := range runtimecopy.AllParts() {
		if !part.SelfContained {
			continue
		}
		folder := tidyModule(t, runtimecopy.Parts{part})
		required := addedLines(want[setName(nil)+".mod"], readFile(t, filepath.Join(folder, "go.mod")))
		want[additionName(part.Name)+".mod"] = "require (\n" + required + ")\n"
		want[additionName(part.Name)+".sum"] = addedLines(want[setName(nil)+".sum"], readFile(t, filepath.Join(folder, "go.sum")))
	}
	if *update {
		h.Must(t, os.RemoveAll("tidy"))
		h.Must(t, os.Mkdir("tidy", 0o755))
		for name, content := range want {
			h.Must(t, os.WriteFile(name, []byte(content), 0o644))
		}
	}

	got := map[string]string{}
	entries, err := os.ReadDir("tidy")
	h.Must(t, err)
	for _, entry := range entries {
		got["tidy/"+entry.Name()] = readFile(t, filepath.Join("tidy", entry.Name()))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf(
			"the runtime's dependencies or parts have changed; run go generate ./gen/... and commit the result (-want +got):\n%s",
			diff,
		)
	}
}

func TestASelfContainedPartLeavesAModuleTidy(t *testing.T) {
	all := runtimecopy.AllParts()
	folder := tidyModule(t, all)
	goMod, goSum := regenerate(t, t.TempDir(), all.Names()...)
	want := ownMarker + "\n\n" + readFile(t, filepath.Join(folder, "go.mod")) + readFile(t, filepath.Join(folder, "go.sum"))
	if diff := cmp.Diff(want, goMod+goSum); diff != "" {
		t.Errorf("a part is not self-contained, or go generate ./gen/... is due (-want +got):\n%s", diff)
	}
}

func addedLines(before, after string) string {
	known := slices.Collect(strings.Lines(before))
	added := slices.DeleteFunc(slices.Collect(strings.Lines(after)), func(line string) bool { return slices.Contains(known, line) })
	return strings.Join(added, "")
}

func tidyModule(t *testing.T, parts runtimecopy.Parts) (folder string) {
	t.Helper()
	runtime, err := runtimecopy.Load(runtimecopy.Embedded(), parts)
	h.Must(t, err)
	for _, part := range runtimecopy.AllParts() {
		if !parts.Has(part.Name) && runtime.Packages[part.Folder] != nil {
			t.Errorf("the part %s cannot be left out, as the runtime with %v imports it", part.Name, parts.Names())
		}
	}
	files := map[string]string{
		"go.mod": strings.Replace(readFile(t, "../../../go.mod"), runtimecopy.Module, "server", 1),
		"go.sum": readFile(t, "../../../go.sum"),
	}
	for _, file := range runtime.Files("server") {
		files[file.Path] = string(file.Content)
	}
	command := exec.CommandContext(t.Context(), "go", "mod", "tidy")
	command.Dir = h.Write(t, files)
	if said, err := command.CombinedOutput(); err != nil {
		t.Fatalf("go mod tidy: %v\n%s", err, said)
	}
	return command.Dir
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	h.Must(t, err)
	return string(content)
}
