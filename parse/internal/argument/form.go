package argument

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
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

// form records in body how a form's fields are written, and returns its schema with files in place.
func form(body *catalog.Body, media spec.Media, root *schema.Schema, depth int) *schema.Schema {
	s := *root.Resolved()
	if body.Format == catalog.Multipart && s.Type != schema.Object && s.AnyOf == nil {
		// A form that is described as one file, or not at all, most often takes a part named file.
		s = schema.Schema{
			Type:        schema.Object,
			Description: s.Description,
			Properties:  []schema.Property{{Name: "file", Schema: &schema.Schema{Binary: true}}},
			Additional:  &schema.Schema{},
		}
	}
	s.Properties = slices.Clone(s.Properties)
	s.AnyOf = slices.Clone(s.AnyOf)
	for i, property := range s.Properties {
		part := catalog.Part{Name: property.Name, Encoding: media.Encodings[property.Name]}
		resolved := property.Schema.Resolved()
		if body.Format == catalog.Multipart {
			file := withFiles(property.Schema, 0)
			if untypedFile(part, resolved) || fileTypedAsText(part, resolved) {
				file = fileSchema(resolved.Description)
			}
			part.File = file != nil
			s.Properties[i].Schema = cmp.Or(file, property.Schema)
		}
		if resolved.Type != "" && resolved.Type != schema.Object {
			part.Encoding = withoutDefaults(part.Encoding, catalog.Field, resolved)
		}
		usual := catalog.Part{Name: part.Name}
		if part != usual && body.Part(part.Name) == usual {
			body.Parts = append(body.Parts, part)
		}
	}
	for i := 0; i < len(s.AnyOf) && depth < deepestFile; i++ {
		if s.AnyOf[i].Resolved().Type == schema.Object {
			s.AnyOf[i] = form(body, media, s.AnyOf[i], depth+1)
		}
	}
	return &s
}

// untypedFile recognizes 3.1's way to describe bytes: a field with no type, here with a media type or a name that says so.
func untypedFile(part catalog.Part, s *schema.Schema) bool {
	if s.Type != "" || s.AnyOf != nil || s.Enum != nil {
		return false
	}
	mediaType := part.Encoding.MediaType
	notJSON := mediaType != "" && catalog.FormatOf(mediaType) != catalog.JSON
	return notJSON || namesFile(part.Name)
}

// fileTypedAsText recognizes a file that is declared as a plain string: both its name and its description say what it is.
func fileTypedAsText(part catalog.Part, s *schema.Schema) bool {
	isPlainString := s.Type == schema.String && s.Enum == nil && s.Format == ""
	mayBeAddress := wording.ContainsWords(s.Description, "url", "uri", "id", "path", "name", "base64")
	return isPlainString && namesFile(part.Name) && wording.ContainsWords(s.Description, "multipart", "form file") && !mayBeAddress
}

// namesFile reports whether a name means a file, as file2, log_files and file_data do, and profile and file_name do not.
func namesFile(name string) bool {
	words := wording.Words(strings.TrimRight(name, "0123456789[]"))
	if len(words) > 1 && slices.Contains([]string{"data", "content", "contents", "upload"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && wording.Singular(words[len(words)-1]) == "file"
}
