package request

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// body returns the request's content and its media type, or nothing if no body is due.
// named is the media type that the call asks for, or "".
func (b *Builder) body(ctx context.Context, d *draft, named string) ([]byte, string, error) {
	given := d.body != "" || d.fields != nil
	if b.Operation.Body == nil || !given && !b.Operation.Body.Required {
		return nil, "", nil
	}
	body := b.chooseBody(d, named)
	value, err := b.bodyValue(d, body)
	if err != nil {
		return nil, "", err
	}
	if err := b.checkWritable(body, value); err != nil {
		return nil, "", err
	}

	files := &fileReader{ctx: ctx, folder: b.Files}
	switch body.Format {
	case catalog.URLEncoded:
		content, err := urlEncoded(body, b.Decoder, value)
		return []byte(content), body.MediaType, err
	case catalog.Multipart:
		return multipartWriter{files: files, decoder: b.Decoder}.body(body, value)
	case catalog.XML:
		content, err := xmlDocument(body, b.Decoder, value)
		return content, body.MediaType, err
	case catalog.Text:
		return []byte(rawjson.Text(value)), body.MediaType, nil
	case catalog.JSONLines:
		return jsonLines(body.MediaType, value), body.MediaType, nil
	case catalog.Bytes:
		upload, err := files.read(value, body.MediaType)
		if err != nil {
			return nil, "", fmt.Errorf("body: %w", err)
		}
		return upload.content, upload.mediaType, nil
	}
	return []byte(value.Raw), body.MediaType, nil
}

// chooseBody returns the way to write the body: the named one, or else the one that suits what the call gives.
func (b *Builder) chooseBody(d *draft, named string) *catalog.Body {
	usual := b.Operation.Body
	switch {
	case named != "":
		return b.Operation.BodyIn(named)
	case strings.HasPrefix(d.body, "["):
		return cmp.Or(usual.For(catalog.IsList), usual)
	case usual.For(catalog.HasNoFile) != nil && !b.givesFile(d):
		return usual.For(catalog.HasNoFile)
	}
	return usual
}

// givesSteps reports whether a call gives a JSON Patch in place of the body that its tool describes.
func (b *Builder) givesSteps(d *draft, named string) bool {
	if b.Operation.Body == nil || !strings.HasPrefix(d.body, "[") {
		return false
	}
	chosen := b.chooseBody(d, named)
	fixesWholeBody := func(a catalog.Argument) bool { return a.In == catalog.WholeBody && a.Fixed != "" }
	isDescribed := chosen == b.Operation.Body && !slices.ContainsFunc(b.Operation.Arguments, fixesWholeBody)
	return catalog.IsJSONPatch(chosen.MediaType) && !isDescribed
}

func (b *Builder) givesFile(d *draft) bool {
	usual := b.Operation.Body
	return hasFile(usual, gjson.Parse(d.body)) || hasFile(usual, gjson.Parse(d.fields.String()))
}

// bodyValue joins the fields to the whole body. Where both exist, the fields are fixed ones.
func (b *Builder) bodyValue(d *draft, body *catalog.Body) (gjson.Result, error) {
	whole := gjson.Parse(cmp.Or(d.body, "{}"))
	if d.fields == nil {
		return whole, nil
	}
	if whole.IsArray() && catalog.IsJSONPatch(body.MediaType) {
		return whole, fmt.Errorf("body: a list of JSON Patch steps cannot go with the field %q", d.fields[0].Key)
	}
	if !whole.IsObject() {
		return whole, nil
	}
	members := rawjson.ParseObject(whole.Raw)
	reserved := b.reservedKeys(catalog.Field)
	for _, member := range members {
		if len(reserved) > 0 && isBlankKey(member.Key) {
			return whole, fmt.Errorf("body: %w", errBlankKey)
		}
		if err := reserved.refuse(member.Key); err != nil {
			return whole, fmt.Errorf("body: %w", err)
		}
	}
	isForm := body.Format == catalog.URLEncoded || body.Format == catalog.Multipart
	if isForm {
		if err := b.checkSpreadFields(body, d.fields); err != nil {
			return whole, err
		}
	}
	for _, field := range d.fields {
		// A form has no null: it would be written as an empty value.
		if fixedAsNull := field.Value == "null" && reserved.refuse(field.Key) != nil; !isForm || !fixedAsNull {
			members = append(members, field)
		}
	}
	return gjson.Parse(members.String()), nil
}

// checkWritable refuses a value that would lose its meaning in the chosen media type, or grow out of bounds.
func (b *Builder) checkWritable(body *catalog.Body, value gjson.Result) error {
	usual := b.Operation.Body
	if body.Format != catalog.Multipart && usual.Format == catalog.Multipart && hasFile(usual, value) {
		return fmt.Errorf("a file cannot be sent as %s; leave out %s", body.MediaType, tool.MediaTypeArgument(b.Operation))
	}
	switch body.Format {
	case catalog.URLEncoded, catalog.Multipart, catalog.XML:
		if err := checkRepeatedKeys(value); err != nil {
			return fmt.Errorf("body: %w", err)
		}
	}
	return nil
}

func urlEncoded(body *catalog.Body, decoder *schema.Decoder, value gjson.Result) (string, error) {
	if !value.IsObject() {
		return rawjson.Text(value), nil
	}
	var pairs []pair
	for name, field := range value.All() {
		part := body.Part(name.Str)
		if part.Encoding.MediaType == "" {
			pairs = append(pairs, fieldPairs(name.Str, part.Encoding, field, escaperFor(part.Encoding))...)
			continue
		}
		for _, element := range elementsOf(field) {
			content := []byte(rawjson.Text(inMediaType(part.Encoding.MediaType, element)))
			if part.Content != nil && part.Content.Format == catalog.XML {
				var err error
				if content, err = xmlDocument(part.Content, decoder, element); err != nil {
					return "", err
				}
			}
			pairs = append(pairs, pair{escape(name.Str), escape(string(content))})
		}
	}
	return joinPairs(pairs, "&"), nil
}

// elementsOf returns the items of a list, each of which a form writes on its own, or else the one value.
func elementsOf(value gjson.Result) []gjson.Result {
	if value.IsArray() {
		return value.Array()
	}
	return []gjson.Result{value}
}

func jsonLines(mediaType string, value gjson.Result) []byte {
	if value.Type == gjson.String {
		return []byte(value.Str)
	}
	if !value.IsArray() {
		return []byte(value.Raw + "\n")
	}
	var content []byte
	for item := range value.ValuesRaw() {
		if strings.HasSuffix(catalog.BareMediaType(mediaType), "json-seq") {
			content = append(content, '\x1e')
		}
		content = append(append(content, item...), '\n')
	}
	return content
}
