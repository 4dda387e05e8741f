package search

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const (
	hitBytes     = 480 // five hits cost about 600 tokens
	summaryBytes = 100
	choiceBytes  = 80 // an enum that is longer is shown as its type
)

// heading returns the members that start each hit and description.
func heading(op *catalog.Operation) rawjson.Object {
	return rawjson.Object{
		rawjson.TextMember("name", op.Name),
		rawjson.TextMember("method", op.Method),
		rawjson.TextMember("path", op.Path),
		rawjson.TextMember("effect", string(op.Effect)),
	}
}

// hit says enough of an operation for a simple call: all that it requires, and what else fits.
func (f *Finder) hit(op *catalog.Operation) string {
	var required rawjson.Object
	var optional []string
	for _, argument := range tool.Arguments(op) {
		switch {
		case argument.In == "": // one of the server's own
		case argument.Required:
			kind := briefType(f.presenter.Decoder.Decode(argument.Schema))
			if suppliers := f.presenter.Suppliers(argument); len(suppliers) > 0 {
				kind += " from " + suppliers[0]
			}
			required = append(required, rawjson.TextMember(argument.Name, kind))
		default:
			optional = append(optional, argument.Name)
		}
	}
	summary := op.Title
	if sentences := wording.Sentences(op.Description); sentences != nil {
		summary = wording.Shorten(sentences[0], summaryBytes)
	}
	if op.Deprecated {
		summary += " (deprecated)"
	}
	hit := append(heading(op), rawjson.TextMember("summary", summary))
	if required != nil {
		hit = append(hit, rawjson.Member{Key: "required", Value: required.String()})
	}
	room := hitBytes - len(hit.String()) - len(`,"optional":""`)
	names := wording.Shorten(strings.Join(optional, ", "), max(room, len("a…")))
	return append(hit, rawjson.TextMember("optional", names)).String()
}

// briefType names a schema's type, or its values if they are few.
func briefType(s *schema.Schema) string {
	s = s.Resolved()
	var options []string
	for _, value := range s.Enum {
		options = append(options, rawjson.Text(gjson.Parse(value)))
	}
	if choice := strings.Join(options, "|"); choice != "" && len(choice) <= choiceBytes {
		return choice
	}
	if items := s.Items.Resolved(); items.Type != "" {
		return string(items.Type) + "[]"
	}
	options = nil
	for _, t := range s.Types() {
		options = append(options, string(t))
	}
	return cmp.Or(strings.Join(options, " or "), "any")
}
