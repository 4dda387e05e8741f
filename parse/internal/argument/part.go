package argument

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// part returns how one field or item is written, and the schema of what a model gives for it. An item has no name.
func (w formWriter) part(name string, declared spec.Part, s, layout *schema.Schema) (catalog.Part, *schema.Schema) {
	part := catalog.Part{Name: name, Encoding: declared.Encoding}
	known, open := w.headers(declared)
	part.Headers = known
	if w.body.Format == catalog.Multipart && catalog.FormatOf(part.Encoding.MediaType) != catalog.Multipart {
		if file := w.asFile(part, s); file != nil {
			part.File = true
			return part, withHeaders(file, open)
		}
	}

	// Only a file can say which of several types it has.
	mediaType, _, _ := strings.Cut(part.Encoding.MediaType, ",")
	part.Encoding.MediaType = mediaType
	// A field that is a list has a part for each item.
	isSplit := name != "" && s.Resolved().Type == schema.Array
	switch format := catalog.FormatOf(mediaType); format {
	case catalog.XML:
		if isSplit {
			layout = layout.Resolved().Items
		}
		part.Content = &catalog.Body{Format: format, MediaType: mediaType, Root: xmlPartRoot(name, layout)}
		part.Content.Layout, _ = w.encode(cmp.Or(layout, &schema.Schema{}))
	case catalog.Multipart:
		part.Content = &catalog.Body{Format: format, MediaType: mediaType}
		nested := formWriter{Flattener: w.Flattener, body: part.Content, media: declared.Nested, layout: layout}
		if isSplit && declared.Nested.Parts != nil {
			nested.layout = layout.Resolved().Items
			list := *s.Resolved()
			list.Items = nested.root(list.Items)
			return part, &list
		}
		s = nested.root(s)
	}
	return part, s
}

// asFile returns s with a file in place of each value that is bytes, or nil if it has none.
func (w formWriter) asFile(part catalog.Part, s *schema.Schema) *schema.Schema {
	resolved := s.Resolved()
	if file := withFiles(s, 0); file != nil {
		return file
	}
	mediaType := part.Encoding.MediaType
	isJSON := catalog.FormatOf(mediaType) == catalog.JSON
	plainlyFile := mediaType != "" && !isJSON || namesFile(part.Name)
	// The specification makes it a file, but some documents only leave the type out, so text is taken too.
	mayBeFile := w.media.UntypedIsBytes && !isJSON && part.Encoding.Style == ""
	fileOrText := &schema.Schema{AnyOf: []*schema.Schema{fileSchema(""), {Type: schema.String}}}
	hasUntypedItems := resolved.Items != nil && isUntyped(resolved.Items.Resolved())
	switch {
	case isUntyped(resolved) && plainlyFile, fileTypedAsText(part, resolved):
		return fileSchema(resolved.Description)
	case isUntyped(resolved) && mayBeFile:
		return described(fileOrText, resolved.Description)
	case hasUntypedItems && mayBeFile && part.Name != "":
		list := *resolved
		list.Items = fileOrText
		return &list
	}
	return nil
}

func isUntyped(s *schema.Schema) bool { return s.Type == "" && s.AnyOf == nil && s.Enum == nil }

// headers returns, as a JSON object or "", a part's headers that have a default or only one value.
// It also returns the schema of those that a model may give, or nil if there are none.
func (w formWriter) headers(declared spec.Part) (known string, open *schema.Schema) {
	if declared.Headers == nil {
		return "", nil
	}
	var values rawjson.Object
	open = &schema.Schema{Type: schema.Object, Closed: true, Description: "Headers of the part."}
	for _, header := range declared.Headers {
		s := w.schemaOf(spec.Media{Schema: header.Schema})
		value := s.Default
		if len(s.Enum) == 1 {
			value = s.Enum[0]
		}
		if value != "" {
			values = append(values, rawjson.TextMember(header.Name, rawjson.Text(gjson.Parse(value))))
		}
		if len(s.Enum) == 1 {
			continue
		}
		s = described(s, convert.Describe(w.cleaner, header.Description, false))
		open.Properties = append(open.Properties, schema.Property{Name: header.Name, Schema: s})
		if header.Required && value == "" {
			open.Required = append(open.Required, header.Name)
		}
	}
	if values != nil {
		known = values.String()
	}
	if open.Properties == nil {
		return known, nil
	}
	return known, open
}

// withHeaders gives each file in what asFile returned a member for its headers, unless headers is nil.
func withHeaders(s, headers *schema.Schema) *schema.Schema {
	if headers == nil || s == nil {
		return s
	}
	copied := *s
	if s.Closed && s.Property("base64") != nil {
		copied.Properties = append(slices.Clip(s.Properties), schema.Property{Name: "headers", Schema: headers})
		if headers.Required != nil {
			copied.Required = []string{"headers"}
		}
		return &copied
	}
	copied.Items = withHeaders(s.Items, headers)
	copied.AnyOf = nil
	for _, branch := range s.AnyOf {
		copied.AnyOf = append(copied.AnyOf, withHeaders(branch, headers))
	}
	return &copied
}

// declaresXML reports whether some part, at any depth, is XML.
func declaresXML(media spec.Media) bool {
	parts := slices.AppendSeq(slices.Clone(media.PrefixParts), maps.Values(media.Parts))
	if media.ItemPart != nil {
		parts = append(parts, *media.ItemPart)
	}
	return slices.ContainsFunc(parts, func(p spec.Part) bool {
		first, _, _ := strings.Cut(p.Encoding.MediaType, ",")
		return catalog.FormatOf(first) == catalog.XML || declaresXML(p.Nested)
	})
}

// xmlPartRoot names a part's root element by its xml keyword, or else for its component, or else for its field.
func xmlPartRoot(field string, layout *schema.Schema) (name catalog.XMLName) {
	if own := layout.Resolved().XML; own != nil {
		name = own.XMLName
	}
	component := ""
	if layout != nil && layout.Ref != nil {
		component = layout.Ref.Key
	}
	name.Name = cmp.Or(name.Name, component, field, "root")
	return name
}
