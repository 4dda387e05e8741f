package argument

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/route"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// applyDefault makes a parameter optional if its default is to be sent whatever the operation does:
// that of a required header or API version, which says how to talk to the API and not what to change.
func (f *Flattener) applyDefault(d *draft, p spec.Parameter) {
	resolved := d.schema.Resolved()
	switch {
	case p.Default != "":
		sendByDefault(&d.Argument, p.Default)
		if resolved.Type.Admits(p.Default) {
			d.schema = described(resolved, "")
			d.schema.Default = p.Default
		}
	case p.Required && (p.In == catalog.Header || f.isAPIVersion(p, resolved)):
		sendByDefault(&d.Argument, resolved.Default)
	}
}

// isAPIVersion reports whether p chooses the version of the API. A plain "version" may be that of a package or a record.
func (f *Flattener) isAPIVersion(p spec.Parameter, s *schema.Schema) bool {
	if s.Default == "" {
		return false
	}
	switch strings.Join(naming.Words(p.Name), "") {
	case "apiversion", "apiver":
		return true
	case "version", "v":
		return p.In == catalog.Query && s.Default == rawjson.Quote(f.api.Version)
	}
	return false
}

// sendByDefault makes an argument optional, unless value is "" or a placeholder such as "<id>" or "{{token}}".
func sendByDefault(a *catalog.Argument, value string) {
	isPlaceholder := value == `"string"` || strings.HasPrefix(value, `"<`) || strings.HasPrefix(value, `"{{`)
	if value != "" && !isPlaceholder {
		a.Default = value
		a.Required = false
	}
}

// RelaxForRead allows what is safe only in an operation that changes nothing. A required parameter that has a default
// becomes optional, and a path at the end of the URL may be empty, unless one of routes has that URL.
func RelaxForRead(op *catalog.Operation, routes *route.Table) {
	for i := range op.Arguments {
		a := &op.Arguments[i]
		mustBeGiven := a.Required && a.Fixed == ""
		if a.InBody() || !mustBeGiven || a.Linked {
			continue
		}
		if strings.Contains(a.Schema, `"default":`) { // most have none, and need not be decoded
			sendByDefault(a, schema.NewDecoder(nil).Decode(a.Schema).Default)
		}
		if endsURLWithPath(op, a) && !routes.HasParent(op) {
			allowEmpty(a)
		}
	}
}

// endsURLWithPath reports whether an argument is the whole last segment of op's URL, and is named or marked as a path.
func endsURLWithPath(op *catalog.Operation, a *catalog.Argument) bool {
	if a.In != catalog.Path || !strings.HasSuffix(op.Route(), "/{"+a.WireName()+"}") {
		return false
	}
	words := naming.Words(pathtemplate.ParseVariable(a.WireName()).Name)
	pathWords := []string{"path", "filepath", "subpath", "dir", "directory"}
	return a.Encoding.Slashes || len(words) > 0 && slices.Contains(pathWords, words[len(words)-1])
}

// allowEmpty lets an argument be empty, if its schema does, and tells the model so.
func allowEmpty(a *catalog.Argument) {
	s := schema.NewDecoder(nil).Decode(a.Schema)
	hasLeastLength := slices.ContainsFunc(s.Bounds, func(b schema.Bound) bool { return b.Keyword == "minLength" })
	restricted := s.Enum != nil || s.Pattern != "" || hasLeastLength
	if restricted || isScalar(s) && s.Type != schema.String {
		return
	}
	a.MayBeEmpty = true
	// A value that only keeps its slashes may be a Git ref, for which there is no root to speak of.
	if slices.Contains(naming.Words(a.Name), "path") {
		s.Description = wording.Then(s.Description, "Empty for the root.")
		a.Schema = schema.Link(s, nil)
	}
}
