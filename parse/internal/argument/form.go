package argument

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// deepestFile bounds the lists and unions in which a file is looked for.
const deepestFile = 3

func fileSchema(description string) *schema.Schema {
	text := func(name, description string) schema.Property {
		return schema.Property{Name: name, Schema: &schema.Schema{Type: schema.String, Description: description}}
	}
	return &schema.Schema{
		Type:        schema.Object,
		Closed:      true,
		Description: wording.Then(description, "A file: give one of text, base64 or path."),
		Properties: []schema.Property{
			text("filename", ""),
			text("content_type", ""),
			text("text", ""),
			text("base64", ""),
			text("path", "In the server's upload folder, if it has one"),
		},
	}
}

// withFiles returns s with each binary string replaced by a file, or nil if it has none.
func withFiles(s *schema.Schema, depth int) *schema.Schema {
	copied := *s.Resolved()
	switch {
	case copied.Binary && copied.AnyOf == nil:
		return fileSchema(copied.Description)
	case depth >= deepestFile:
		return nil
	case copied.Items != nil:
		copied.Items = withFiles(copied.Items, depth+1)
		if copied.Items != nil {
			return &copied
		}
		return nil
	}
	found := false
	copied.AnyOf = slices.Clone(copied.AnyOf)
	for i, branch := range copied.AnyOf {
		if file := withFiles(branch, depth+1); file != nil {
			copied.AnyOf[i] = file
			found = true
		}
	}
	if !found {
		return nil
	}
	return &copied
}

// form records in body how its parts or fields are written, and returns its schema with files in place.
func (f *Flattener) form(body *catalog.Body, media spec.Media, root *schema.Schema) (*schema.Schema, error) {
	w := formWriter{Flattener: f, body: body, media: media}
	if declaresXML(media) {
		layout, err := f.layouts.Root(media.Schema)
		if err != nil {
			return nil, err
		}
		w.layout = layout
	}
	return w.root(root), nil
}

// formWriter fills in the Body of one form, or of one part that has parts of its own.
type formWriter struct {
	*Flattener
	body   *catalog.Body
	media  spec.Media
	layout *schema.Schema // the same schema with its xml keywords, or nil if no part is XML
}

func (w formWriter) root(root *schema.Schema) *schema.Schema {
	if w.body.Format != catalog.Multipart {
		return w.fields(root.Resolved(), 0)
	}
	if strings.Contains(w.media.Type, ";") {
		w.body.MediaType = cmp.Or(concrete(w.media.Type), w.body.MediaType) // such as the type of multipart/related
	}
	s := root.Resolved()
	hasPositions := w.media.PrefixParts != nil || w.media.ItemPart != nil
	isUnnamedList := s.Type == schema.Array && catalog.BareMediaType(w.body.MediaType) != "multipart/form-data"
	switch {
	case s.Type == schema.Object:
	case hasPositions, isUnnamedList:
		return w.items(s)
	case s.AnyOf == nil:
		// A form that is described as one file, or not at all, most often takes a part named file.
		s = &schema.Schema{
			Type:        schema.Object,
			Description: s.Description,
			Properties:  []schema.Property{{Name: "file", Schema: &schema.Schema{Binary: true}}},
			Additional:  &schema.Schema{},
		}
	}
	return w.fields(s, 0)
}

// fields handles parts that have names.
func (w formWriter) fields(object *schema.Schema, depth int) *schema.Schema {
	s := *object
	s.Properties = slices.Clone(s.Properties)
	s.AnyOf = slices.Clone(s.AnyOf)
	for i, property := range object.Properties {
		declared := w.media.Parts[property.Name]
		part, given := w.part(property.Name, declared, property.Schema, w.layoutOf(property.Name))
		if resolved := property.Schema.Resolved(); resolved.Type != "" && resolved.Type != schema.Object {
			part.Encoding = withoutDefaults(part.Encoding, catalog.Field, resolved)
		}
		s.Properties[i].Schema = given
		w.record(part)

		// A file takes its headers itself. Any other value has no place for them.
		name := property.Name + "_headers"
		if _, open := w.headers(declared); open != nil && !part.File && object.Property(name) == nil {
			s.Properties = append(s.Properties, schema.Property{Name: name, Schema: open})
			if open.Required != nil && slices.Contains(s.Required, property.Name) {
				s.Required = append(slices.Clip(s.Required), name)
			}
			w.record(catalog.Part{Name: name, HeadersOf: property.Name})
		}
	}
	for i := 0; i < len(s.AnyOf) && depth < deepestFile; i++ {
		if branch := s.AnyOf[i].Resolved(); branch.Type == schema.Object {
			s.AnyOf[i] = w.fields(branch, depth+1)
		}
	}
	return &s
}

func (w formWriter) layoutOf(field string) *schema.Schema {
	if w.layout == nil {
		return nil
	}
	return w.layout.Member(field)
}

// record keeps the first part of each name, unless it is written in the default way.
func (w formWriter) record(part catalog.Part) {
	if usual := (catalog.Part{Name: part.Name}); part != usual && w.body.Part(part.Name) == usual {
		w.body.Parts = append(w.body.Parts, part)
	}
}

// items handles parts that go by position. A tool's schema has no positions, so its description gives them.
func (w formWriter) items(list *schema.Schema) *schema.Schema {
	w.body.ByPosition = true
	var prefix []*tree.Node
	node := w.document.Optional(w.media.Schema)
	for item := range node.Get("prefixItems").Items {
		prefix = append(prefix, item)
	}
	union := &schema.Schema{}
	var order []string
	for i := range max(len(prefix), len(w.media.PrefixParts)) + 1 {
		declared := *cmp.Or(w.media.ItemPart, &spec.Part{})
		if i < len(w.media.PrefixParts) {
			declared = w.media.PrefixParts[i]
		}
		item := list.Items
		layout := w.layout.Resolved().Items
		if prefix != nil {
			source := node.Get("items")
			if i < len(prefix) {
				source = prefix[i]
			}
			item = w.schemaOf(spec.Media{Schema: source})
			layout, _ = w.layouts.Root(source) // without one, XML has the default layout
		}
		if _, open := w.headers(declared); open != nil && open.Required != nil {
			item = &schema.Schema{Binary: true} // only a file has a place for headers
		}
		part, given := w.part("", declared, item.Resolved(), layout)
		w.body.Parts = append(w.body.Parts, part)
		order = append(order, describePart(part))
		union.AnyOf = append(union.AnyOf, given)
	}
	description := "One item for each part: " + strings.Join(order, ", then ") + " for any others."
	if len(order) == 1 {
		union = union.AnyOf[0]
		description = "One item for each part."
	}
	return &schema.Schema{Type: schema.Array, Description: wording.Then(list.Description, description), Items: union, Bounds: list.Bounds}
}

func describePart(part catalog.Part) string {
	kind := "a value"
	if part.File {
		kind = "a file"
	}
	if part.Encoding.MediaType == "" {
		return kind
	}
	return kind + " (" + wording.Shorten(wording.Line(part.Encoding.MediaType), 60) + ")"
}

// fileTypedAsText recognizes a file that is declared as a plain string: both its name and its description say what it is.
func fileTypedAsText(part catalog.Part, s *schema.Schema) bool {
	isPlainString := s.Type == schema.String && s.Enum == nil && s.Format == ""
	mayBeAddress := wording.ContainsWords(s.Description, "url", "uri", "id", "path", "name", "base64")
	describedAsFile := wording.ContainsWords(s.Description, "multipart", "form file") && !mayBeAddress
	return isPlainString && namesFile(part.Name) && describedAsFile
}

// namesFile reports whether a name means a file, as file2, log_files and file_data do, and profile and file_name do not.
func namesFile(name string) bool {
	words := wording.Words(strings.TrimRight(name, "0123456789[]"))
	if len(words) > 1 && slices.Contains([]string{"data", "content", "contents", "upload"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && wording.Singular(words[len(words)-1]) == "file"
}
