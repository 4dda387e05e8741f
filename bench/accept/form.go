package main

import (
	"errors"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/tidwall/gjson"
)

// registerDecoders replaces kin-openapi's form decoders, which take neither nested fields nor unions.
// These share no code with the server's encoders.
func registerDecoders() {
	openapi3filter.RegisterBodyDecoder("application/x-www-form-urlencoded", decodeURLEncoded)
	openapi3filter.RegisterBodyDecoder("multipart/form-data", decodeMultipart)
	openapi3filter.RegisterBodyDecoder("text/x-markdown", openapi3filter.PlainBodyDecoder)
	openapi3filter.RegisterBodyDecoder("application/sdp", openapi3filter.PlainBodyDecoder)
}

func decodeURLEncoded(body io.Reader, _ http.Header, schema *openapi3.SchemaRef, encoding openapi3filter.EncodingFn) (any, error) {
	text, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	form, err := url.ParseQuery(string(text))
	if err != nil {
		return nil, err
	}
	return decodeForm(form, schema.Value, encoding)
}

func decodeMultipart(body io.Reader, header http.Header, schema *openapi3.SchemaRef, encoding openapi3filter.EncodingFn) (any, error) {
	_, parameters, err := mime.ParseMediaType(header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	form := url.Values{}
	parts := multipart.NewReader(body, parameters["boundary"])
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return decodeForm(form, schema.Value, encoding)
		}
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		form.Add(part.FormName(), string(content))
	}
}

func decodeForm(form url.Values, schema *openapi3.Schema, encoding openapi3filter.EncodingFn) (any, error) {
	object := map[string]any{}
	for name, property := range properties(schema) {
		if value := takeField(form, name, encoding(name).SerializationMethod(), property); value != nil {
			object[name] = value
		}
	}
	return object, leftOver("form", form)
}

// takeField removes a field from form, and returns its value or nil. It reads brackets only where the document
// asks for deepObject. Elsewhere a list repeats its key, or has commas if not exploded, and an object is JSON.
func takeField(form url.Values, name string, style *openapi3.SerializationMethod, schema *openapi3.Schema) any {
	if style.Style == openapi3.SerializationDeepObject {
		return typed(takeBracketed(form, name), schema)
	}
	texts, found := form[name]
	if !found {
		return nil
	}
	delete(form, name)
	if !style.Explode && schema.Items != nil && len(texts) == 1 {
		texts = strings.Split(texts[0], ",")
	}
	return typed(repeated(texts), schema)
}

// takeExploded removes the fields of an exploded object from form. One that names no fields takes all.
func takeExploded(form url.Values, schema *openapi3.Schema) any {
	known := properties(schema)
	fields := map[string]any{}
	for key, texts := range form {
		if len(known) == 0 || known[key] != nil {
			fields[key] = insert(nil, "", texts)
			delete(form, key)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	return typed(fields, schema)
}

func isObject(schema *openapi3.SchemaRef) bool {
	return schema.Value.Type.Includes(openapi3.TypeObject) || slices.ContainsFunc(branches(schema.Value), isObject)
}

// properties returns an object's fields, its branches' included. A field with several schemas has their union.
func properties(schema *openapi3.Schema) map[string]*openapi3.Schema {
	all := map[string]*openapi3.Schema{}
	for name, property := range schema.Properties {
		all[name] = property.Value
	}
	for _, branch := range branches(schema) {
		for name, property := range properties(branch.Value) {
			if all[name] != nil {
				property = openapi3.NewAnyOfSchema(all[name], property)
			}
			all[name] = property
		}
	}
	return all
}

func branches(schema *openapi3.Schema) openapi3.SchemaRefs {
	return slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf)
}

// repeated is the values of one plain key: a list, or if there is only one, perhaps that value.
type repeated []string

// takeBracketed removes name and name[a][0]… from form, and returns them as a tree of texts, or nil.
func takeBracketed(form url.Values, name string) (tree any) {
	for key, texts := range form {
		if rest, found := strings.CutPrefix(key, name); found && (rest == "" || rest[0] == '[') {
			tree = insert(tree, rest, texts)
			delete(form, key)
		}
	}
	return tree
}

func insert(tree any, brackets string, texts []string) any {
	switch {
	case brackets == "" && len(texts) == 1:
		return texts[0]
	case brackets == "" || brackets == "[]":
		list := map[string]any{}
		for i, text := range texts {
			list[strconv.Itoa(i)] = text
		}
		return list
	}
	node, isNode := tree.(map[string]any)
	if !isNode {
		node = map[string]any{}
	}
	key, rest, _ := strings.Cut(brackets[1:], "]")
	node[key] = insert(node[key], rest, texts)
	return node
}

// typed gives a form's texts the types that the schema asks for. What does
// not fit is left as it came, for the schema to refuse.
func typed(raw any, schema *openapi3.Schema) any {
	for _, branch := range branches(schema) {
		if value := typed(raw, branch.Value); branch.Value.VisitJSON(value) == nil {
			return value
		}
	}
	switch raw := raw.(type) {
	case repeated:
		if len(raw) == 1 && schema.Items == nil {
			return typed(raw[0], schema)
		}
		return typed(insert(nil, "[]", raw), schema)
	case map[string]any:
		if schema.Items != nil {
			return typedList(raw, schema.Items.Value)
		}
		return typedObject(raw, schema)
	case string:
		if !schema.Type.Includes(openapi3.TypeString) && gjson.Valid(raw) {
			return gjson.Parse(raw).Value()
		}
	}
	return raw
}

func typedList(raw map[string]any, items *openapi3.Schema) any {
	list := make([]any, len(raw))
	for i := range list {
		item, found := raw[strconv.Itoa(i)]
		if !found {
			return raw
		}
		list[i] = typed(item, items)
	}
	return list
}

func typedObject(raw map[string]any, schema *openapi3.Schema) any {
	object := maps.Clone(raw)
	known := properties(schema)
	for name, field := range raw {
		if property := known[name]; property != nil {
			object[name] = typed(field, property)
		} else if others := schema.AdditionalProperties.Schema; others != nil {
			object[name] = typed(field, others.Value)
		}
	}
	return object
}
