// Package openapi2mcp generates a standalone MCP server from an OpenAPI document.
// It is what the command of the same name runs; the packages parse and gen are its two halves.
// [NewServer] makes the same server at run time.
package openapi2mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/gen"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

// Options is one run of the generator.
type Options struct {
	// Document says which document to read, and which of its operations to keep.
	Document parse.Options
	// Output says where the server goes, and in what form. Its Out is required.
	Output gen.Options
	// Build also compiles the server, which needs the go command.
	Build bool
	// Check writes nothing, and fails with ErrDrift unless the folder is up to date.
	Check bool
	// Progress, if set, is told when each stage begins.
	Progress func(stage string)
}

// ErrDrift says that the output folder is not what the document now gives.
var ErrDrift = errors.New("the output is out of date")

// Report is what a run found and did.
type Report struct {
	// Parsed holds the tools, and the document's warnings.
	Parsed *parse.Result
	// Output holds the generated files. It is nil if the run failed before they were composed.
	Output *gen.Output
	// Plan is what changed in the folder, or with Check what would. It is nil if the run failed before comparing.
	Plan *gen.Plan
}

// Generate reads the document and brings the output folder up to date. Once the document
// has been read, the report comes even with an error, so that its warnings can be shown.
//
// Runs on the same folder, in this process or in others, take turns. ctx ends the wait.
func Generate(ctx context.Context, options Options) (*Report, error) {
	switch {
	case options.Output.Out == "":
		return nil, errors.New("no output folder is given")
	case options.Build && options.Output.Package != "":
		return nil, errors.New("a package cannot be built into a binary")
	case options.Progress == nil:
		options.Progress = func(string) {}
	}

	options.Progress("reading the document")
	parsed, err := parse.Parse(ctx, options.Document)
	if err != nil {
		return nil, err
	}
	r := &Report{Parsed: parsed}
	return r, r.update(ctx, options)
}

// update brings the output folder up to date, or checks it, and fills in the rest of the report.
func (r *Report) update(ctx context.Context, options Options) error {
	lock := gen.Lock
	if options.Check {
		lock = gen.LockIfPresent
	}
	options.Progress("waiting for the output folder")
	unlock, err := lock(ctx, options.Output.Out)
	if err != nil {
		return err
	}
	defer unlock()

	options.Progress(fmt.Sprintf("writing %d tools", len(r.Parsed.Tools)))
	options.Output.FormerNames = r.Parsed.FormerNames()
	if r.Output, err = gen.Generate(r.Parsed.Catalog, options.Output); err != nil {
		return err
	}
	if r.Plan, err = r.Output.Compare(); err != nil {
		return err
	}
	if options.Check {
		return drift(options.Output.Out, r.Plan)
	}
	if err := r.Plan.Apply(listedByGoGenerate(r.Output.Module)); err != nil || !options.Build {
		return err
	}
	options.Progress("compiling")
	return r.Output.Build(ctx)
}

// listedByGoGenerate reports whether go generate runs this program, and may have listed the files of the output's module.
// It lists only those of the module or workspace in which it runs.
func listedByGoGenerate(module gen.Module) bool {
	if os.Getenv("GOFILE") == "" {
		return false
	}
	if !module.Own || module.InWorkspace {
		return true
	}
	current, err := os.Getwd()
	if err != nil {
		return true
	}
	below, err := filepath.Rel(module.Root, current)
	return err == nil && filepath.IsLocal(below)
}

func drift(out string, plan *gen.Plan) error {
	if plan.Current() {
		return nil
	}
	const filesShown = 8
	files := slices.Concat(plan.Write, plan.Remove)
	summary := "files that differ: " + strings.Join(files[:min(len(files), filesShown)], ", ")
	if len(files) > filesShown {
		summary += fmt.Sprintf(" and %d more", len(files)-filesShown)
	}
	lines := slices.Concat(plan.ToolChanges, []string{summary})
	if plan.OtherGenerator != "" {
		lines = append(lines, "another version of openapi2mcp wrote it: "+plan.OtherGenerator)
	}
	return fmt.Errorf("%w; generate %s again\n  %s", ErrDrift, out, strings.Join(lines, "\n  "))
}
