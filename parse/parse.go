// Package parse turns an OpenAPI document into a catalog of tools. All that can be decided from the document is decided here.
package parse

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/filter"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/problem"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Options says which document to read, and how.
type Options struct {
	// Spec is a file, an http or https URL, or "-" for Stdin.
	Spec  string
	Stdin io.Reader
	// Overlays are OpenAPI Overlay files, applied in order.
	Overlays []string
	// AllowRefs are URL prefixes and folders that references may reach, besides the document's own repository or origin.
	AllowRefs []string
	// Prefix starts each tool's name. The default is a short word from the title.
	Prefix string
	// Include and Exclude choose operations by tag, operation id, method, path glob or "deprecated".
	Include, Exclude []string
	// Strict makes warnings fail.
	Strict bool
}

// Result is a catalog, and what became of the rest of the document.
type Result struct {
	Catalog *catalog.Catalog
	// Tools are in the order of Catalog.Operations.
	Tools    []*Tool
	Warnings []problem.Problem
	// Filtered operations are left out on purpose, and Unusable ones because their request cannot be known.
	Filtered, Unusable int
}

// Tool is an operation, with how it came to be so.
type Tool struct {
	*catalog.Operation
	Source *spec.Operation
	Draft  describe.Draft
	// WholeName is the name before it was shortened or told apart from another.
	WholeName     string
	LooksLikeRead bool
}

// Parse reads a document. If its faults fail the run, the error is a *problem.Failure that lists them all.
func Parse(ctx context.Context, options Options) (*Result, error) {
	if err := naming.CheckPrefix(cmp.Or(options.Prefix, "api")); err != nil {
		return nil, err
	}
	document, err := load.Open(ctx,
		load.Source{Spec: options.Spec, Stdin: options.Stdin, Overlays: options.Overlays, AllowRefs: options.AllowRefs})
	if err != nil {
		return nil, err
	}
	api, err := spec.Read(document)
	if err != nil {
		return nil, err
	}
	choice := filter.Filter{Include: options.Include, Exclude: options.Exclude}
	if err := choice.Check(api.Operations); err != nil {
		return nil, err
	}

	b := builder{document: document, api: api, prefix: cmp.Or(options.Prefix, naming.Prefix(api.Title))}
	result := b.build(choice)
	result.Warnings = document.Problems.Sorted()
	if reason := failure(result, options.Strict); reason != "" {
		return nil, &problem.Failure{Reason: document.Root.File.Name + " " + reason, Problems: result.Warnings}
	}
	return result, ctx.Err()
}

func failure(result *Result, strict bool) string {
	switch {
	case slices.ContainsFunc(result.Warnings, func(p problem.Problem) bool { return p.Fatal }):
		return "has errors:"
	case len(result.Tools) == 0 && result.Unusable > 0:
		return "has no usable operation:"
	case len(result.Tools) == 0 && result.Filtered > 0:
		return fmt.Sprintf("has %d operations, and the filters and x-mcp leave none", result.Filtered)
	case len(result.Tools) == 0:
		return "has no operations under paths; webhooks and components make no tools"
	case strict && len(result.Warnings) > 0:
		return "has warnings, and --strict is set:"
	}
	return ""
}

// LongestToolName is the most bytes that a tool's name has, prefix included.
const LongestToolName = naming.LongestTool

// CheckPrefix returns an error unless prefix can start the names of tools and variables.
func CheckPrefix(prefix string) error { return naming.CheckPrefix(prefix) }

// NameWords splits text into the lower-case ASCII words of which a tool's name can be made.
func NameWords(text string) []string { return naming.Words(text) }
