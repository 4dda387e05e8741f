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

// Media is one media type of a body.
type Media struct {
	Type      string
	Schema    *tree.Node
	Encodings map[string]catalog.Encoding // of a form's fields
}

func (r *reader) body(node *tree.Node) *Body {
	body := &Body{Required: node.Get("required").True(), Description: r.text(node.Get("description"))}
	for member := range r.Optional(node.Get("content")).Members {
		content := r.Optional(member)
		media := Media{Type: member.Key, Schema: content.Get("schema"), Encodings: map[string]catalog.Encoding{}}
		if item := content.Get("itemSchema"); item != nil && media.Schema == nil {
			list := item.Derive("schema", tree.Object, "", item.Derive("items", item.Kind, item.Text, item.Children...))
			media.Schema = &list
		}
		for field := range content.Get("encoding").Members {
			media.Encodings[field.Key] = fieldEncoding(field)
		}
		body.Media = append(body.Media, media)
	}
	if body.Media == nil {
		return nil
	}
	return body
}

// fieldEncoding reads an Encoding Object, in which any mention of style wins over contentType.
func fieldEncoding(node *tree.Node) catalog.Encoding {
	if node.Get("style") == nil && node.Get("explode") == nil && node.Get("allowReserved") == nil {
		return catalog.Encoding{MediaType: node.Get("contentType").String()}
	}
	method := (&openapi3.Encoding{Style: style(node), Explode: explode(node)}).SerializationMethod()
	return catalog.Encoding{Style: catalog.Style(method.Style), Explode: method.Explode, Reserved: node.Get("allowReserved").True()}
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
	media := Media{Type: "application/x-www-form-urlencoded", Encodings: map[string]catalog.Encoding{}}
	properties := operation.Derive("properties", tree.Object, "")
	consumes := func(format catalog.Format) bool {
		return slices.ContainsFunc(r.mediaTypes(operation, "consumes"), func(t string) bool { return catalog.FormatOf(t) == format })
	}
	multipart := consumes(catalog.Multipart) && !consumes(catalog.URLEncoded)
	for _, field := range fields {
		property := *field
		property.Key = field.Get("name").String()
		properties.Children = append(properties.Children, property)
		media.Encodings[property.Key] = collectionFormat(field)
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
