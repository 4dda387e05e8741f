package request

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// body returns the request's content and its media type, or nothing if no body is due.
func (b *Builder) body(d *draft) ([]byte, string, error) {
	body := b.Operation.Body
	if body == nil || d.body == "" && d.fields == nil && !body.Required {
		return nil, "", nil
	}
	value, err := b.bodyValue(d)
	if err != nil {
		return nil, "", err
	}
	switch body.Format {
	case catalog.URLEncoded:
		return []byte(urlEncoded(body, value)), body.MediaType, nil
	case catalog.Multipart:
		return b.multipart(value)
	case catalog.XML:
		content, err := b.xml(value)
		return content, body.MediaType, err
	case catalog.Text:
		return []byte(rawjson.Text(value)), body.MediaType, nil
	case catalog.JSONLines:
		return jsonLines(body.MediaType, value), body.MediaType, nil
	case catalog.Bytes:
		upload, err := b.file(value, body.MediaType)
		if err != nil {
			return nil, "", fmt.Errorf("body: %w", err)
		}
		return upload.content, upload.mediaType, nil
	}
	return []byte(value.Raw), body.MediaType, nil
}

// bodyValue joins the fields to the whole body. Where both exist, the fields are fixed ones.
func (b *Builder) bodyValue(d *draft) (gjson.Result, error) {
	whole := gjson.Parse(cmp.Or(d.body, "{}"))
	if !whole.IsObject() || d.fields == nil {
		return whole, nil
	}
	members := rawjson.ParseObject(whole.Raw)
	for _, member := range members {
		if b.reserved(catalog.Field, member.Key) {
			return whole, fmt.Errorf("body: %q is set by the server and cannot be given", member.Key)
		}
	}
	return gjson.Parse(append(members, d.fields...).String()), nil
}

func urlEncoded(body *catalog.Body, value gjson.Result) string {
	if !value.IsObject() {
		return rawjson.Text(value)
	}
	var pairs []pair
	for name, field := range value.All() {
		encoding := body.Part(name.Str).Encoding
		pairs = append(pairs, fieldPairs(name.Str, encoding, field, escaperFor(encoding))...)
	}
	return joinPairs(pairs, "&")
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
