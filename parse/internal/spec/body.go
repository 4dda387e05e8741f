package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Body is a request's body, in each media type that the API takes.
type Body struct {
	Required    bool
	Description string
	Media       []Media
}

// Media is one media type of a body, or of a part that has parts of its own.
type Media struct {
	Type   string
	Schema *tree.Node
	// Parts says how the fields of a form are written, by their names.
	Parts map[string]Part
	// PrefixParts and ItemPart say that of the first items of a list, and of the others. ItemPart may be nil.
	PrefixParts []Part
	ItemPart    *Part
	// UntypedIsBytes says that a part whose schema has no type is a file, as it is from 3.1.
	UntypedIsBytes bool
}

// Part is an Encoding Object.
type Part struct {
	Encoding catalog.Encoding
	Headers  []PartHeader
	// Nested has only the encodings of the part's own parts.
	Nested Media
}

// PartHeader is a header that a part of a multipart body may have.
type PartHeader struct {
	Name, Description string
	Required          bool
	Schema            *tree.Node
}

// deepestPart bounds the parts within parts that are read.
const deepestPart = 3

func (r *reader) body(node *tree.Node) *Body {
	body := &Body{Required: node.Get("required").True(), Description: r.text(node.Get("description"))}
	for member := range r.Optional(node.Get("content")).Members {
		content := r.Optional(member)
		media := r.encodings(member.Key, content, 0)
		media.Schema = content.Get("schema")
		if item := content.Get("itemSchema"); item != nil && media.Schema == nil {
			list := item.Derive("schema", tree.Object, "", item.Derive("items", item.Kind, item.Text, item.Children...))
			media.Schema = &list
		}
		body.Media = append(body.Media, media)
	}
	if body.Media == nil {
		return nil
	}
	return body
}

// encodings reads the three keys that a Media Type Object and an Encoding Object share.
func (r *reader) encodings(mediaType string, node *tree.Node, depth int) Media {
	media := Media{Type: mediaType, UntypedIsBytes: r.version >= "3.1"}
	if depth >= deepestPart {
		return media
	}
	for field := range node.Get("encoding").Members {
		if media.Parts == nil {
			media.Parts = map[string]Part{}
		}
		media.Parts[field.Key] = r.part(media, field, depth)
	}
	for item := range node.Get("prefixEncoding").Items {
		media.PrefixParts = append(media.PrefixParts, r.part(media, item, depth))
	}
	if item := node.Get("itemEncoding"); item != nil {
		part := r.part(media, item, depth)
		media.ItemPart = &part
	}
	return media
}

func (r *reader) part(media Media, node *tree.Node, depth int) Part {
	contentType := node.Get("contentType").String()
	part := Part{Encoding: catalog.Encoding{MediaType: contentType}, Nested: r.encodings(contentType, node, depth+1)}
	isMultipart := catalog.FormatOf(media.Type) == catalog.Multipart
	// A style wins over contentType in a URL-encoded form, and from 3.1 in form-data. Elsewhere it serves only where there is none.
	styleWins := !isMultipart || media.UntypedIsBytes && catalog.BareMediaType(media.Type) == "multipart/form-data"
	hasStyle := cmp.Or(node.Get("style"), node.Get("explode"), node.Get("allowReserved")) != nil
	if hasStyle && (styleWins || contentType == "") {
		method := (&openapi3.Encoding{Style: style(node), Explode: explode(node)}).SerializationMethod()
		part.Encoding = catalog.Encoding{
			Style:    catalog.Style(method.Style),
			Explode:  method.Explode,
			Reserved: node.Get("allowReserved").True(),
		}
	}
	for member := range node.Get("headers").Members {
		if isMultipart && isToken(member.Key) && !strings.EqualFold(member.Key, "Content-Type") {
			part.Headers = append(part.Headers, r.partHeader(member))
		}
	}
	part.Headers = slices.DeleteFunc(part.Headers, func(h PartHeader) bool { return h.Schema.False() })
	return part
}

func (r *reader) partHeader(member *tree.Node) PartHeader {
	node := r.Optional(member)
	header := PartHeader{
		Name:        member.Key,
		Description: r.text(node.Get("description")),
		Required:    node.Get("required").True(),
		Schema:      node.Get("schema"),
	}
	for content := range node.Get("content").Members {
		header.Schema = cmp.Or(header.Schema, r.Optional(content).Get("schema"))
	}
	return header
}

// mediaTypes reads 2.0's consumes or produces.
func (r *reader) mediaTypes(operation *tree.Node, key string) []string {
	return cmp.Or(operation.Get(key), r.Root.Get(key)).Strings()
}

func (r *reader) swaggerBody(operation, parameter *tree.Node) *Body {
	body := &Body{Required: parameter.Get("required").True(), Description: r.text(parameter.Get("description"))}
	types := r.mediaTypes(operation, "consumes")
	if types == nil {
		types = []string{"*/*"}
	}
	for _, mediaType := range types {
		body.Media = append(body.Media, Media{Type: mediaType, Schema: parameter.Get("schema")})
	}
	return body
}

// swaggerForm gathers formData parameters into the object that OpenAPI 3 would have.
func (r *reader) swaggerForm(operation *tree.Node, fields []*tree.Node) *Body {
	body := &Body{}
	media := Media{Type: "application/x-www-form-urlencoded", Parts: map[string]Part{}}
	properties := operation.Derive("properties", tree.Object, "")
	consumes := func(format catalog.Format) bool {
		return slices.ContainsFunc(r.mediaTypes(operation, "consumes"), func(t string) bool { return catalog.FormatOf(t) == format })
	}
	multipart := consumes(catalog.Multipart) && !consumes(catalog.URLEncoded)
	for _, field := range fields {
		property := *field
		property.Key = field.Get("name").String()
		properties.Children = append(properties.Children, property)
		media.Parts[property.Key] = Part{Encoding: collectionFormat(field)}
		body.Required = body.Required || field.Get("required").True()
		multipart = multipart || strings.EqualFold(cmp.Or(field.Get("items", "type"), field.Get("type")).String(), "file")
	}
	if multipart {
		media.Type = "multipart/form-data"
	}
	object := operation.Derive("schema", tree.Object, "", properties)
	media.Schema = &object
	body.Media = []Media{media}
	return body
}
