package argument

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// chooseMedia returns the media type whose schema gives the arguments: JSON, or else what can carry the most structure.
// Where that is a form only because of a file, withoutFile is the JSON type for the calls that give none.
func (f *Flattener) chooseMedia(offered []spec.Media) (chosen spec.Media, withoutFile string) {
	if len(offered) == 1 {
		return offered[0], ""
	}
	best := slices.MinFunc(offered, func(a, b spec.Media) int { return cmp.Compare(f.rank(a), f.rank(b)) })
	i := slices.IndexFunc(offered, func(m spec.Media) bool { return catalog.FormatOf(m.Type) == catalog.Multipart })
	if i < 0 || !f.hasFile(best) {
		return best, ""
	}
	// JSON cannot carry a file, but a form cannot carry null, an empty list or the types of values.
	if catalog.FormatOf(best.Type) == catalog.JSON && declaresAll(f.schemaOf(best), f.schemaOf(offered[i]).Properties) {
		return offered[i], best.Type
	}
	return offered[i], ""
}

// rank orders media types from the best. Of the patch formats, the first is the one that loses least of a list.
func (f *Flattener) rank(m spec.Media) int {
	const jsonPatch, otherJSON, formWithFile = "JSON Patch", "other JSON", "a form with a file"
	order := []string{
		catalog.StrategicMergePatch, "application/json", catalog.MergePatch, otherJSON,
		jsonPatch, // .NET lists it beside plain JSON, with a schema that is not a patch
		formWithFile, string(catalog.URLEncoded), string(catalog.Multipart),
		string(catalog.XML), string(catalog.JSONLines), string(catalog.Text), string(catalog.Bytes),
	}
	kind := catalog.BareMediaType(m.Type)
	switch format := catalog.FormatOf(kind); {
	case kind == "application/json", catalog.IsMergePatch(kind):
	case strings.Contains(kind, "json-patch"):
		kind = jsonPatch
	case spec.MayBeJSON(kind):
		kind = otherJSON
	case format == catalog.Multipart && f.hasFile(m):
		kind = formWithFile
	default:
		kind = string(format)
	}
	return slices.Index(order, kind)
}

// schemaOf returns the resolved schema of a media type, or an empty one if it cannot be known.
func (f *Flattener) schemaOf(m spec.Media) *schema.Schema {
	root, err := f.values.Root(m.Schema)
	if err != nil {
		return &schema.Schema{}
	}
	return root.Resolved()
}

func (f *Flattener) hasFile(m spec.Media) bool {
	return slices.ContainsFunc(f.schemaOf(m).Properties, func(p schema.Property) bool { return withFiles(p.Schema, 0) != nil })
}

// alternatives returns the operation's other media types that arguments of the schema s, made for usual, can be written in.
func (f *Flattener) alternatives(source *spec.Operation, usual *catalog.Body, s *schema.Schema, withoutFile string) []catalog.Body {
	var alternatives []catalog.Body
	seen := map[string]bool{catalog.BareMediaType(usual.MediaType): true}
	for _, media := range source.Body.Media {
		bare := catalog.BareMediaType(media.Type)
		body := catalog.Body{Format: alternativeFormat(usual.Format, bare), MediaType: concrete(media.Type)}
		if seen[bare] || body.Format == "" || body.MediaType == "" {
			continue
		}
		seen[bare] = true
		if body.Format != catalog.JSON && isStructured(body.Format) {
			// Forms and XML are written by what their own schema says.
			if _, err := f.applyFormat(&body, media, f.schemaOf(media)); err != nil {
				continue
			}
		}
		switch {
		case media.Type == withoutFile:
			body.When = catalog.HasNoFile
		case catalog.IsJSONPatch(bare) && f.takesSteps(source.Body.Media, media, s):
			body.When = catalog.IsList
		}
		alternatives = append(alternatives, body)
	}
	return alternatives
}

// isStructured reports whether a format is written from a JSON value of any shape.
func isStructured(format catalog.Format) bool {
	return slices.Contains([]catalog.Format{catalog.JSON, catalog.URLEncoded, catalog.Multipart, catalog.XML}, format)
}

// alternativeFormat returns how arguments that were made for one format are written in another media type, or "" if they cannot be.
func alternativeFormat(usual catalog.Format, bare string) catalog.Format {
	declared := catalog.FormatOf(bare)
	switch {
	case declared == usual, isStructured(usual) && isStructured(declared):
		return declared
	case isStructured(usual) && strings.HasSuffix(bare, "yaml"):
		return catalog.JSON // which is YAML too
	case usual == catalog.Bytes && declared != catalog.Multipart:
		return catalog.Bytes
	}
	return ""
}

// format decides how a body is written. The schema has the last word where the media type is vague or at odds with it.
func format(mediaType string, s *schema.Schema) (catalog.Format, string) {
	declared := catalog.FormatOf(mediaType)
	bare := catalog.BareMediaType(mediaType)
	vague := concrete(mediaType) == ""
	isForm := declared == catalog.Multipart || declared == catalog.URLEncoded
	suggestsJSON := spec.MayBeJSON(bare) || hasStructure(s) || !strings.Contains(bare, "/")
	switch {
	case s.Binary && declared != catalog.Text && !isForm:
		return catalog.Bytes, concrete(mediaType)
	case declared == catalog.Multipart && vague:
		return declared, "multipart/form-data"
	case declared == catalog.Multipart:
		return declared, bare
	case vague && suggestsJSON:
		return catalog.JSON, "application/json"
	case vague && declared == catalog.Text:
		return declared, "text/plain"
	case hasStructure(s) && mayCarryJSON(bare):
		return catalog.JSON, mediaType // which is YAML too
	}
	return declared, concrete(mediaType)
}

// hasStructure reports whether s describes an object, or a list of something other than files.
func hasStructure(s *schema.Schema) bool {
	listOfValues := s.Type == schema.Array && !s.Items.Resolved().Binary
	unionWithObject := s.AnyOf != nil && slices.Contains(s.Types(), schema.Object)
	return s.Properties != nil || listOfValues || unionWithObject
}

// mayCarryJSON reports whether an object sent under a media type of no known syntax is best written as JSON.
func mayCarryJSON(bare string) bool {
	switch catalog.FormatOf(bare) {
	case catalog.Text:
		return bare != "text/csv"
	case catalog.Bytes:
		return strings.HasPrefix(bare, "application/") && bare != "application/octet-stream"
	}
	return false
}

// concrete returns a media type as a Content-Type can carry it, or "" if it is a range or no media type at all.
func concrete(mediaType string) string {
	bare := catalog.BareMediaType(mediaType)
	if !strings.Contains(bare, "/") || strings.Contains(bare, "*") || strings.ContainsFunc(mediaType, unicode.IsControl) {
		return ""
	}
	return strings.TrimSpace(mediaType)
}
