// Package parse turns an OpenAPI document into a catalog of tools. All that can be decided from the document is decided here.
package parse

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/filter"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/problem"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
)

// Options says which document to read, and how. Only one of Spec, Content and Model is required.
type Options struct {
	// Spec is a file, an http or https URL, or "-" for Stdin. The document is Swagger 2.0 or OpenAPI 3, in JSON or YAML.
	Spec string
	// Content is the document itself, in JSON or YAML. Spec is then not read. If it is set, it is the document's
	// name in messages, and the place from which relative references start.
	Content []byte
	// Model is like Content, for a document that kin-openapi holds. Its maps keep no order, so fields come sorted by name.
	Model *openapi3.T
	// Stdin is read if Spec is "-".
	Stdin io.Reader
	// Header is sent with each request to the origin of Spec, if that is a URL, and to no other origin.
	Header http.Header
	// Transport, if set, sends those requests. Give it any private authority or client certificate that the origin needs.
	Transport http.RoundTripper
	// Overlays are OpenAPI Overlay files, applied in order.
	Overlays []string
	// AllowRefs are URL prefixes and folders that references may reach, besides the document's own repository or origin.
	AllowRefs []string
	// Prefix starts each tool's name, and must pass [CheckPrefix]. The default is x-mcp's, or else a short word from the title.
	Prefix string
	// Include and Exclude choose operations by tag, operation id, toolset, tool name, method, path glob or "deprecated".
	// An operation is kept if it matches some Include, or there is none, and no Exclude. A pattern that matches nothing is an error.
	Include, Exclude []string
	// Strict makes any warning an error.
	Strict bool
}

// Parse reads a document and returns its catalog, which runtimeapi.New serves and gen turns into source.
//
// An operation whose request cannot be known is left out with a warning. If the document's faults fail the run, or
// leave no tool, the error is an [*Error] that lists them. Any other error is about the options or about reading a file.
func Parse(ctx context.Context, options Options) (*Result, error) {
	if options.Prefix != "" {
		if err := CheckPrefix(options.Prefix); err != nil {
			return nil, err
		}
	}
	content, err := options.content()
	if err != nil {
		return nil, err
	}
	document, err := load.Open(ctx, load.Source{
		Content:   content,
		Spec:      options.Spec,
		Stdin:     options.Stdin,
		Overlays:  options.Overlays,
		AllowRefs: options.AllowRefs,
		Header:    options.Header,
		Transport: options.Transport,
	})
	if err != nil {
		return nil, publicError(err)
	}
	api, err := spec.Read(document)
	if err != nil {
		return nil, publicError(err)
	}
	authored := api.Settings.Get("prefix")
	if err := CheckPrefix(authored.String()); authored != nil && err != nil {
		return nil, publicError(authored.Errorf("x-mcp: %v", err))
	}
	chosenPrefix := cmp.Or(options.Prefix, authored.String())

	b := builder{document: document, api: api, prefix: cmp.Or(chosenPrefix, naming.Prefix(api.Title))}
	result, err := b.build(filter.Filter{Include: options.Include, Exclude: options.Exclude})
	if err != nil {
		return nil, err
	}
	if chosenPrefix == "" {
		result.SuggestedPrefix = b.betterPrefix()
	}
	problems := document.Problems.Sorted()
	result.Warnings = publicProblems(problems)
	if reason := failure(result, options.Strict); reason != "" {
		return nil, publicError(&problem.Failure{Reason: document.Root.File.Name + " " + reason, Problems: problems})
	}
	return result, ctx.Err()
}

// failure returns why a result fails the run, as the rest of a sentence that starts with the file's name, or "".
func failure(result *Result, strict bool) string {
	switch {
	case slices.ContainsFunc(result.Warnings, func(p Problem) bool { return p.Fatal }):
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

// CheckPrefix returns an error unless prefix can start the names of tools and environment variables:
// up to 24 lower-case letters, digits and single underscores, starting with a letter.
func CheckPrefix(prefix string) error { return naming.CheckPrefix(prefix) }
