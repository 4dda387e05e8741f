// Package output describes replies loosely. A client throws away a result that breaks
// its schema, and real APIs stray from their documents, so only names and types are kept.
package output

import (
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/openapi2mcp/openapi2mcp/parse/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/load"
	"github.com/openapi2mcp/openapi2mcp/parse/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/schema"
)

// maxBytes bounds one reply's schema. Outer levels come first.
const maxBytes = 1500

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
	op.NoJSON = reply.Empty || op.Method == "HEAD" || reply.MediaTypes != nil && !slices.ContainsFunc(reply.MediaTypes, func(t string) bool {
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
		if !s.Resolved().Binary && (s.Ref == nil || !slices.ContainsFunc(whole.AnyOf, func(other *schema.Schema) bool { return other.Ref == s.Ref })) {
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
	if op.Output = d.known[key]; op.Output == "" || key == [2]*schema.Definition{} {
		op.Output = loosen(whole)
		d.known[key] = op.Output
	}
	return whole
}

// accept asks for JSON if the API has it, and else for all that it has.
func accept(mediaTypes []string) string {
	usable := slices.DeleteFunc(slices.Clone(mediaTypes), func(t string) bool { return !strings.Contains(t, "/") || !httpguts.ValidHeaderFieldValue(t) })
	if slices.Contains(usable, "application/json") {
		return "application/json"
	}
	if i := slices.IndexFunc(usable, func(t string) bool { return catalog.FormatOf(t) == catalog.JSON && !strings.Contains(t, "*") }); i >= 0 {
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
			"cookie", "limit", "access-control", "request-id", "requestid", "trace", "correlation", "content-", "cache", "vary", "server", "date", "security",
			"frame", "xss", "authenticate", "authorization", "link", "location", "etag", "expires", "pragma", "encoding", "connection", "runtime", "powered",
		}, has) && !slices.Contains(kept, header) {
			kept = append(kept, header)
		}
	}
	return kept
}

// loose is a node of an output schema, and the schemas that it stands for.
type loose struct {
	name       string
	kind       schema.Type
	source     *schema.Schema
	items      *loose
	properties []*loose
}

func newLoose(name string, source *schema.Schema) *loose {
	l := &loose{name: name, source: source}
	if s := source.Resolved(); s.AnyOf == nil {
		l.kind = s.Type
	} else if types := source.Types(); len(types) == 1 {
		l.kind = types[0]
	}
	if l.kind == schema.Null {
		l.kind = ""
	}
	return l
}

func (l *loose) bytes() int {
	if l.kind == "" {
		return len(l.name) + len(`"":{},`)
	}
	return len(l.name) + len(l.kind) + len(`"":{"type":["","null"]},`) + strings.Count(string(l.kind), "array")*len(`,"items":{}`)
}

// loosen expands a schema breadth first, for as long as there is room.
func loosen(s *schema.Schema) string {
	root := newLoose("", s)
	room := maxBytes
	for queue := []*loose{root}; len(queue) > 0 && room > 0; queue = queue[1:] {
		l := queue[0]
		// A list's items count as its own level, so that its rows come before other objects' detail.
		for l.kind == schema.Array && l.items == nil && room > 0 {
			l.items = newLoose("", gather(l.source, func(s *schema.Schema) *schema.Schema { return s.Items }))
			l, room = l.items, room-l.items.bytes()
		}
		if l.kind != schema.Object {
			continue
		}
		room -= len(`,"properties":{}`)
		for _, alternative := range l.source.Alternatives() {
			for _, property := range alternative.Properties {
				if room <= 0 || slices.ContainsFunc(l.properties, func(p *loose) bool { return p.name == property.Name }) || linkField(property.Name) {
					continue
				}
				child := newLoose(property.Name, gather(l.source, func(s *schema.Schema) *schema.Schema { return s.Property(property.Name) }))
				l.properties, room = append(l.properties, child), room-child.bytes()
			}
		}
		for _, kind := range []schema.Type{schema.Array, schema.Object} {
			for _, child := range l.properties {
				if child.kind == kind {
					queue = append(queue, child)
				}
			}
		}
	}
	return string(root.append(nil))
}

// linkField reports whether a field is one of the many links to the API itself that crowd out its data.
func linkField(name string) bool {
	return strings.HasSuffix(name, "_url") && !slices.Contains([]string{"html_url", "web_url", "image_url", "download_url", "next_url"}, name)
}

// gather returns the union of one part of each of s's alternatives.
func gather(s *schema.Schema, part func(*schema.Schema) *schema.Schema) *schema.Schema {
	if resolved := s.Resolved(); resolved.AnyOf == nil {
		return part(resolved)
	}
	var parts []*schema.Schema
	for _, alternative := range s.Alternatives() {
		if found := part(alternative); found != nil && !slices.Contains(parts, found) {
			parts = append(parts, found)
		}
	}
	return &schema.Schema{AnyOf: parts}
}

func (l *loose) append(out []byte) []byte {
	if l == nil || l.kind == "" {
		return append(out, "{}"...)
	}
	out = append(append(append(out, `{"type":["`...), l.kind...), `","null"]`...)
	if l.kind == schema.Array {
		out = l.items.append(append(out, `,"items":`...))
	}
	if l.properties != nil {
		out = append(out, `,"properties":{`...)
		for _, property := range l.properties {
			out = property.append(rawjson.AppendKey(out, property.name))
		}
		out = append(out, '}')
	}
	return append(out, '}')
}
