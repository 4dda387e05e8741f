// Package output describes replies loosely. A client throws away a result that breaks
// its schema, and real APIs stray from their documents, so only names and types are kept.
package output

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Describer describes the replies of one document. It is not safe for concurrent use.
type Describer struct {
	document  *load.Document
	converter *convert.Converter
	known     map[[2]*schema.Definition]string // of a named schema, or of a list of one
}

// NewDescriber returns a Describer.
func NewDescriber(document *load.Document, api *spec.API) *Describer {
	return &Describer{document, convert.New(document, convert.Reply, api.StrictRefs, nil), map[[2]*schema.Definition]string{}}
}

// Describe fills in what op says of its reply, and returns the reply's whole schema, or nil.
func (d *Describer) Describe(source *spec.Operation, op *catalog.Operation) *schema.Schema {
	reply := source.Reply
	op.Accept, op.Headers = accept(reply.MediaTypes), actionable(reply.Headers)
	op.NoJSON = reply.Empty || op.Method == http.MethodHead ||
		reply.MediaTypes != nil && !slices.ContainsFunc(reply.MediaTypes, func(t string) bool {
			return spec.MayBeJSON(t) || catalog.FormatOf(t) == catalog.JSONLines || catalog.BareMediaType(t) == catalog.EventStream
		})
	if op.NoJSON {
		return nil
	}
	whole := &schema.Schema{}
	for i, node := range slices.Concat(reply.Schemas, reply.Items) {
		s, err := d.converter.Root(node)
		if err != nil {
			d.document.Problems.Warn(err, "the reply is not described")
			return nil
		}
		if i >= len(reply.Schemas) {
			s = &schema.Schema{Type: schema.Array, Items: s}
		}
		if !s.Resolved().Binary &&
			(s.Ref == nil || !slices.ContainsFunc(whole.AnyOf, func(other *schema.Schema) bool { return other.Ref == s.Ref })) {
			whole.AnyOf = append(whole.AnyOf, s)
		}
	}
	switch len(whole.AnyOf) {
	case 0:
		return nil
	case 1:
		whole = whole.AnyOf[0]
	}
	key := [2]*schema.Definition{whole.Ref}
	if whole.Type == schema.Array && whole.Items != nil {
		key[1] = whole.Items.Ref
	}
	op.Output = d.known[key]
	if op.Output == "" || key == [2]*schema.Definition{} {
		op.Output = loosen(whole)
		d.known[key] = op.Output
	}
	return whole
}

// accept asks for JSON if the API has it, and else for all that it has.
func accept(mediaTypes []string) string {
	usable := slices.DeleteFunc(slices.Clone(mediaTypes),
		func(t string) bool { return !strings.Contains(t, "/") || !httpguts.ValidHeaderFieldValue(t) })
	if slices.Contains(usable, "application/json") {
		return "application/json"
	}
	i := slices.IndexFunc(usable, func(t string) bool { return catalog.FormatOf(t) == catalog.JSON && !strings.Contains(t, "*") })
	if i >= 0 {
		return usable[i]
	}
	if slices.Contains(usable, "*/*") {
		return "application/json, */*;q=0.8"
	}
	return strings.Join(usable, ", ")
}

// actionable keeps the documented headers that say where to go on, or what was made.
func actionable(headers []string) (kept []string) {
	for _, header := range headers {
		lower := strings.ToLower(header)
		has := func(word string) bool { return strings.Contains(lower, word) }
		if !slices.ContainsFunc([]string{
			"cookie", "limit", "access-control", "request-id", "requestid", "trace", "correlation", "content-",
			"cache", "vary", "server", "date", "security", "frame", "xss", "authenticate", "authorization", "link",
			"location", "etag", "expires", "pragma", "encoding", "connection", "runtime", "powered",
		}, has) && !slices.Contains(kept, header) {
			kept = append(kept, header)
		}
	}
	return kept
}
