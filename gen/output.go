package gen

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Output is a server's files, in memory. [Generate] makes one.
type Output struct {
	// Files are all that is generated, but for openapi2mcp.lock.
	Files []File
	// Module is the Go module that the files belong to.
	Module Module
	// Remedy is the command that gives the user's module what the output needs, or "" if it lacks nothing.
	Remedy string

	options Options
	catalog *catalog.Catalog
	tools   map[string]folder.Signature
}

// File is one file of an [Output].
type File struct {
	// Path is relative to the output folder, with slashes.
	Path    string
	Content []byte

	policy folder.Policy
}

// Module is the Go module around an output folder.
type Module struct {
	// Root is the absolute path of the folder that holds go.mod, or will.
	Root string
	// Own says that the output is a module by itself. Any other module's go.mod is never edited.
	Own bool
	// ImportPath is that of the generated package.
	ImportPath string
	// InWorkspace says that a go.work governs the module.
	InWorkspace bool
}

// Plan is what would change in the output folder. Its paths are relative to that folder, with slashes.
type Plan struct {
	// Write lists the files that are new or different.
	Write []string
	// Remove lists the files that an earlier run wrote, and that are no longer needed.
	Remove []string
	// Kept lists the files, such as Dockerfile, that the user has taken over and that stay as they are.
	Kept []string
	// Emptied lists the files of Remove that [Plan.Apply] has only emptied. The next run removes them.
	Emptied []string
	// ToolChanges has a line for each tool that is added, removed, renamed or changed. It says what has changed, and first what affects callers or safety.
	ToolChanges []string
	// Renamed lists the operations that stay under another name, by their new names.
	Renamed []Rename
	// OtherGenerator is the version of the generator that last changed the folder, if that is recorded and is not this one.
	OtherGenerator string

	changes *folder.Plan
}

// Rename is a change of one operation's tool name.
type Rename struct {
	Old, New string
}

// Compare returns what would change in the output folder, and changes nothing.
// It fails if the output would overwrite a file of the user's, or change its form only because an option was left out.
func (o *Output) Compare() (*Plan, error) {
	if err := o.options.checkForm(); err != nil {
		return nil, err
	}
	files := make([]folder.File, len(o.Files))
	for i, file := range o.Files {
		files[i] = folder.File{Path: file.Path, Content: file.Content, Policy: file.policy}
	}
	stamp := folder.Stamp{Form: o.options.form(), Generator: o.options.Generator}
	changes, err := folder.Compare(o.options.Out, files, o.tools, stamp)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Write: changes.Write, Remove: changes.Remove, Kept: changes.Kept, ToolChanges: changes.ToolChanges, changes: changes}
	if changes.OldGenerator != stamp.Generator {
		plan.OtherGenerator = changes.OldGenerator
	}
	for _, name := range slices.Sorted(maps.Keys(changes.OldNames)) {
		plan.Renamed = append(plan.Renamed, Rename{Old: changes.OldNames[name], New: name})
	}
	return plan, nil
}

// Current reports whether the folder was already up to date.
func (p *Plan) Current() bool { return p.changes.Current() }

// Apply makes the changes that [Output.Compare] found. If it fails or is killed, the next run finishes the work.
//
// Set underGoGenerate when go generate runs the program. That command fails if a file which it has listed
// disappears, so each Go file to remove is then emptied, and the next run removes it.
func (p *Plan) Apply(underGoGenerate bool) error {
	err := p.changes.Apply(underGoGenerate)
	p.Emptied = p.changes.Emptied
	return err
}

// Binary returns the path at which [Output.Build] leaves the server.
func (o *Output) Binary() string {
	if cmp.Or(os.Getenv("GOOS"), runtime.GOOS) == "windows" {
		return filepath.Join(o.options.Out, o.catalog.Binary()+".exe")
	}
	return filepath.Join(o.options.Out, o.catalog.Binary())
}

// Build compiles a main that has been written, with the go command on the PATH.
func (o *Output) Build(ctx context.Context) error {
	if o.Remedy != "" {
		return fmt.Errorf("the module in %s lacks dependencies; run this there, then build again:\n  %s", o.Module.Root, o.Remedy)
	}
	// The linker drops debugging information, so the compiler need not make it. Dependencies keep their usual flags, and stay cached.
	build := exec.CommandContext(ctx, "go", "build", "-gcflags=./...=-dwarf=false", "-ldflags=-s -w", "-o", filepath.Base(o.Binary()), ".")
	build.Dir = o.options.Out
	if o.Module.Own {
		build.Env = append(build.Environ(), "GOWORK=off")
	}
	if said, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("the source is written, but go build failed: %w\n%s", err, strings.TrimSpace(string(said)))
	}
	return nil
}
