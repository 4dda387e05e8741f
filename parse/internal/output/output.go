// Package output describes replies loosely. A client throws away a result that breaks
// its schema, and real APIs stray from their documents, so only names and types are kept.
package output

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Reply is what a tool says of its operation's successes.
type Reply struct {
	// Accept is the value of the request's Accept header, or "".
	Accept string
	// Headers are the documented headers that are worth showing, in canonical form.
	Headers []string
	// NoJSON says that the reply is known not to be JSON.
	NoJSON bool
	// Whole is the reply's schema, or nil if the document gives none that can be used.
	Whole *schema.Schema
	// Loose is the JSON Schema that the tool declares for the reply, or "" if Whole is nil.
	Loose string
}

// Replies returns the reply of each of some of api's operations, in the same order.
// It adds a warning to the document for each schema that it cannot read.
func Replies(document *load.Document, api *spec.API, operations []*spec.Operation) []Reply {
	d := describer{
		document:  document,
		converter: convert.New(document, convert.Reply, api.StrictRefs, nil),
		known:     map[namedSchema]string{},
	}
	replies := make([]Reply, len(operations))
	for i, op := range operations {
		reply := &replies[i]
		reply.Accept = accept(op.Reply.MediaTypes)
		reply.Headers = usefulHeaders(op.Reply.Headers)
		reply.NoJSON = hasNoJSON(op)
		if reply.NoJSON {
			if redact := op.Settings.Redact; redact != nil && op.Reply.MediaTypes != nil && !op.Reply.Empty {
				err := redact.Errorf("x-mcp redacts the reply of %s, which is not JSON", op.Label())
				document.Problems.Warn(err, "all of it is withheld")
			}
			continue
		}
		whole, err := d.union(op.Reply)
		if err != nil {
			document.Problems.Warn(err, "the reply is not described")
		}
		whole = d.redact(op, whole)
		d.checkFields(op, whole)
		if whole != nil {
			reply.Whole = whole
			reply.Loose = d.loosen(whole)
		}
	}
	return replies
}

func hasNoJSON(op *spec.Operation) bool {
	becomesJSON := func(mediaType string) bool {
		isStream := catalog.FormatOf(mediaType) == catalog.JSONLines || catalog.BareMediaType(mediaType) == catalog.EventStream
		return isStream || spec.MayBeJSON(mediaType)
	}
	if op.Reply.Empty || op.Method == http.MethodHead {
		return true
	}
	return op.Reply.MediaTypes != nil && !slices.ContainsFunc(op.Reply.MediaTypes, becomesJSON)
}

// describer reads the reply schemas of one document.
type describer struct {
	document  *load.Document
	converter *convert.Converter
	known     map[namedSchema]string
}

// namedSchema stands for a named schema or a list of one, which many operations may share.
type namedSchema struct{ itself, items *schema.Definition }

// union returns one schema for all of an operation's successes, or nil if none is described.
func (d *describer) union(reply spec.Reply) (*schema.Schema, error) {
	var branches []*schema.Schema
	for i, node := range slices.Concat(reply.Schemas, reply.Items) {
		s, err := d.converter.Root(node)
		if err != nil {
			return nil, err
		}
		if i >= len(reply.Schemas) {
			s = &schema.Schema{Type: schema.Array, Items: s}
		}
		repeats := s.Ref != nil && slices.ContainsFunc(branches, func(other *schema.Schema) bool { return other.Ref == s.Ref })
		if !s.Resolved().Binary && !repeats {
			branches = append(branches, s)
		}
	}
	switch len(branches) {
	case 0:
		return nil, nil
	case 1:
		return branches[0], nil
	}
	return &schema.Schema{AnyOf: branches}, nil
}

// loosen remembers the text of each named schema.
func (d *describer) loosen(whole *schema.Schema) string {
	key := namedSchema{itself: whole.Ref}
	if whole.Type == schema.Array && whole.Items != nil {
		key.items = whole.Items.Ref
	}
	if key == (namedSchema{}) {
		return loosen(whole)
	}
	if d.known[key] == "" {
		d.known[key] = loosen(whole)
	}
	return d.known[key]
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

// usefulHeaders keeps the documented headers that say where to go on, or what was made.
func usefulHeaders(documented []string) []string {
	var kept []string
	for _, header := range documented {
		canonical := http.CanonicalHeaderKey(header)
		if !isRoutine(header) && !slices.Contains(kept, canonical) {
			kept = append(kept, canonical)
		}
	}
	return kept
}

// isRoutine reports whether a header is about transport, tracing or credentials, or is one that the runtime reads anyway.
func isRoutine(header string) bool {
	// A name may be written as one word or as two: RateLimit, Ratelimit, Rate-Limit.
	spellings := header + " " + strings.Join(wording.Words(header), "-")
	return wording.ContainsWords(spellings,
		"cookie", "cookie2", "cookies", "authenticate", "authorization", "access-control", "security", "frame", "xss",
		"limit", "ratelimit", "request-id", "requestid", "trace", "traceid", "traceparent", "tracestate",
		"correlation", "correlationid", "content", "cache", "vary", "expires", "pragma", "encoding", "connection",
		"server", "date", "runtime", "powered", "link", "location", "etag")
}
