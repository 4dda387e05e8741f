package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

const marked = "// " + templates.Marker + "\n"

// contents returns each file but the record, and "empty" for each empty folder.
func contents(t *testing.T, folder string) map[string]string {
	t.Helper()
	all := map[string]string{}
	h.Must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == RecordName || name == "." {
			return err
		}
		if entries, _ := os.ReadDir(filepath.Join(folder, name)); entry.IsDir() {
			if len(entries) == 0 {
				all[name] = "empty"
			}
			return nil
		}
		content, err := os.ReadFile(filepath.Join(folder, name))
		all[name] = string(content)
		return err
	}))
	return all
}

func update(t *testing.T, folder string, underGoGenerate bool, files ...File) *Plan {
	t.Helper()
	plan, err := Compare(folder, files, nil, Stamp{})
	h.Must(t, err)
	h.Must(t, plan.Apply(underGoGenerate))
	return plan
}

func TestWhoseFileItIs(t *testing.T) {
	recorded := "version 1\nfile a " + Digest([]byte("old\n")) + "\n"
	for name, c := range map[string]struct {
		existing map[string]string
		policy   Policy
		want     string // the file afterwards, or the error
	}{
		"marked":             {map[string]string{"a": marked}, Refuse, "new\n"},
		"marked lower down":  {map[string]string{"a": "\n" + marked}, Refuse, "did not write (a)"},
		"recorded":           {map[string]string{"a": "old\n", RecordName: recorded}, Refuse, "new\n"},
		"recorded, CRLF":     {map[string]string{"a": "old\r\n", RecordName: recorded}, Refuse, "new\n"},
		"edited":             {map[string]string{"a": "mine", RecordName: recorded}, Refuse, "did not write (a)"},
		"edited, kept":       {map[string]string{"a": "mine", RecordName: recorded}, Keep, "mine"},
		"emptied, kept":      {map[string]string{"a": "", RecordName: recorded}, Keep, ""},
		"edited, merged":     {map[string]string{"a": "mine", RecordName: recorded}, Overwrite, "new\n"},
		"never ours":         {map[string]string{"a": "mine"}, Keep, "did not write (a)"},
		"a folder in use":    {map[string]string{"b": ""}, Refuse, "did not write (b)"},
		"only hidden files":  {map[string]string{".gitkeep": ""}, Refuse, "new\n"},
		"our go:generate":    {map[string]string{"b.go": "//go:generate openapi2mcp generate"}, Refuse, "new\n"},
		"other go:generate":  {map[string]string{"b.go": "//go:generate stringer\n// openapi2mcp"}, Refuse, "did not write (b.go)"},
		"a newer generator":  {map[string]string{RecordName: "version 2"}, Refuse, "upgrade this one"},
		"an unknown keyword": {map[string]string{RecordName: "version 1\nlater line"}, Refuse, "new\n"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := h.Write(t, c.existing)
			plan, err := Compare(folder, []File{{"a", []byte("new\n"), c.policy}}, nil, Stamp{})
			if err != nil {
				if c.want == "" || !strings.Contains(err.Error(), c.want) {
					t.Error(err)
				}
				return
			}
			h.Must(t, plan.Apply(false))
			if got := contents(t, folder)["a"]; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnEmbeddedFileKeepsItsLineEnds(t *testing.T) {
	folder := t.TempDir()
	file := File{Path: "a.bin", Content: []byte("1\r\n2")}
	update(t, folder, false, file)
	if !update(t, folder, false, file).Current() || contents(t, folder)["a.bin"] != "1\r\n2" {
		t.Error("the file was changed")
	}
	update(t, folder, false)
	if left := contents(t, folder); len(left) != 0 {
		t.Errorf("left %v", left)
	}
}

func TestOnlyStaleFilesOfOursAreRemoved(t *testing.T) {
	const deep = "internal/a/b/c/d/e/f.go"
	for _, underGoGenerate := range []bool{false, true} {
		parent := h.Write(t, map[string]string{
			"outside.go":            marked,
			"out/" + RecordName:     "file ../outside.go\nfile top.go\nfile adopted.go\nfile gone.go\nfile internal/z/old.md\nfile " + deep,
			"out/top.go":            marked,
			"out/adopted.go":        "mine",
			"out/unrecorded.go":     marked,
			"out/mine/sample.go":    placeholder,
			"out/internal/z/old.md": marked,
			"out/" + deep:           marked,
		})
		want := map[string]string{
			"outside.go": marked, "out/adopted.go": "mine", "out/unrecorded.go": marked, "out/mine/sample.go": placeholder,
			"out/internal/z/new.go": marked,
		}
		folder := filepath.Join(parent, "out")
		file := File{Path: "internal/z/new.go", Content: []byte(marked)}
		update(t, folder, underGoGenerate, file)
		if underGoGenerate {
			if got := contents(t, folder); got["top.go"] != placeholder || got[deep] != placeholder || got["internal/z/old.md"] != "" {
				t.Errorf("only the Go files should have become placeholders: %v", got)
			}
			update(t, folder, underGoGenerate, file)
		}
		got := contents(t, parent)
		delete(got, "out/"+RecordName)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("under go generate %t: %s", underGoGenerate, diff)
		}
	}
}

func TestALinkOutOfTheFolderIsNotWrittenThrough(t *testing.T) {
	folder := t.TempDir()
	outside := t.TempDir()
	if err := os.Symlink(outside, filepath.Join(folder, "internal")); err != nil {
		t.Skip(err)
	}
	plan, err := Compare(folder, []File{{Path: "internal/a.go", Content: []byte(marked)}}, nil, Stamp{})
	h.Must(t, err)
	if plan.Apply(false) == nil || len(contents(t, outside)) != 0 {
		t.Errorf("wrote %v", contents(t, outside))
	}
}

func TestToolChangesSurviveTheRecord(t *testing.T) {
	read := Signature{Effect: catalog.Read, Digest: "r", Required: []string{"id"}}
	add := Signature{Effect: catalog.Write, Digest: "a"}
	change := Signature{Effect: catalog.Write, Destructive: true, Digest: "c"}
	remove := Signature{Effect: catalog.Irreversible, Destructive: true, Digest: "d"}
	for want, pair := range map[string][2]Signature{
		"":          {read, read},
		"changed t": {read, {Effect: catalog.Read, Digest: "other", Required: []string{"id"}}},
		"changed t: lost its read-only annotation: it is now write":                                  {read, add},
		"changed t: lost its destructive annotation: it was write and is now write":                  {change, add},
		"changed t: lost its confirmation: it is no longer irreversible":                             {remove, change},
		"changed t: changed its safety annotations: it was write and is now write, destructive true": {add, change},
		"changed t: gained the required argument id":                                                 {{Effect: catalog.Read, Digest: "x"}, read},
	} {
		old, err := parseRecord(string(record{tools: map[string]Signature{"t": pair[0]}}.bytes()))
		h.Must(t, err)
		if got := strings.Join(toolChanges(old.tools, map[string]Signature{"t": pair[1]}, nil), "\n"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
