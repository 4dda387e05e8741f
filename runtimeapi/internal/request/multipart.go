package request

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// part is one part of a multipart body. One that goes by position has no name.
type part struct {
	name, filename, mediaType string
	isFile                    bool
	headers                   rawjson.Object // of two with one name, the later counts
	content                   []byte
}

// multipartWriter writes the multipart bodies of one call.
type multipartWriter struct {
	files   *fileReader
	decoder *schema.Decoder
}

// body returns the content and its media type.
func (w multipartWriter) body(body *catalog.Body, value gjson.Result) ([]byte, string, error) {
	makeParts := w.namedParts
	if body.ByPosition {
		makeParts = w.partsByPosition
	}
	parts, err := makeParts(body, value)
	if err != nil {
		return nil, "", err
	}
	var content bytes.Buffer
	writer := multipart.NewWriter(&content)
	for _, p := range parts {
		if err := p.write(writer); err != nil {
			return nil, "", fmt.Errorf("%s: %w", cmp.Or(p.name, "body"), err)
		}
	}
	err = writer.Close()
	return content.Bytes(), multipartType(body.MediaType, writer.Boundary(), parts), err
}

func multipartType(declared, boundary string, parts []part) string {
	bare := catalog.BareMediaType(declared)
	_, parameters, err := mime.ParseMediaType(declared)
	if err != nil {
		parameters = map[string]string{}
	}
	parameters["boundary"] = boundary
	if bare == "multipart/related" && parameters["type"] == "" && len(parts) > 0 {
		parameters["type"] = cmp.Or(catalog.BareMediaType(parts[0].mediaType), "text/plain") // RFC 2387 requires it
	}
	return mime.FormatMediaType(bare, parameters)
}

func (w multipartWriter) namedParts(body *catalog.Body, value gjson.Result) ([]part, error) {
	if !value.IsObject() {
		return nil, errors.New("body: must be an object, with a member for each part")
	}
	headers := map[string]rawjson.Object{}
	for name, field := range value.All() {
		if of := body.Part(name.Str).HeadersOf; of != "" {
			headers[of] = rawjson.ParseObject(field.Raw)
		}
	}
	var parts []part
	for name, field := range value.All() {
		made, err := w.fieldParts(body.Part(name.Str), field)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name.Str, err)
		}
		for _, p := range made {
			p.headers = append(p.headers, headers[name.Str]...)
			parts = append(parts, p)
		}
	}
	if catalog.BareMediaType(body.MediaType) != "multipart/form-data" {
		return parts, nil // the order has a meaning
	}
	// Servers that stream an upload act on it with the fields that they have by then, and some ignore the rest.
	fields := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.isFile })
	files := slices.DeleteFunc(parts, func(p part) bool { return !p.isFile })
	return append(fields, files...), nil
}

func (w multipartWriter) partsByPosition(body *catalog.Body, value gjson.Result) ([]part, error) {
	if !value.IsArray() {
		return nil, errors.New("body: must be a list, with an item for each part")
	}
	var parts []part
	for i, item := range value.Array() {
		p, err := w.part(body.Parts[min(i, len(body.Parts)-1)], item)
		if err != nil {
			return nil, fmt.Errorf("body[%d]: %w", i, err)
		}
		parts = append(parts, p)
	}
	return parts, nil
}

// fieldParts gives each element of a list its own part, unless the document gives the field a style.
func (w multipartWriter) fieldParts(field catalog.Part, value gjson.Result) ([]part, error) {
	var parts []part
	elements := elementsOf(value)
	switch {
	case field.HeadersOf != "":
		return nil, nil
	case field.Encoding.Style != "" && !field.File:
		for _, p := range formPairs(field.Name, field.Encoding, value, verbatim) {
			parts = append(parts, part{name: p.key, headers: rawjson.ParseObject(field.Headers), content: []byte(p.value)})
		}
		return parts, nil
	case field.Content != nil && field.Content.ByPosition:
		elements = []gjson.Result{value} // its items are parts within the one part
	}
	for _, element := range elements {
		p, err := w.part(field, element)
		if err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
	return parts, nil
}

// part writes one value in the media type that the document gives it.
func (w multipartWriter) part(field catalog.Part, value gjson.Result) (p part, err error) {
	p = part{mediaType: field.Encoding.MediaType}
	switch {
	case field.File && value.IsObject():
		p, err = w.files.read(value, field.Encoding.MediaType)
		p.filename = cmp.Or(p.filename, field.Name)
		p.headers = rawjson.ParseObject(value.Get("headers").Raw)
	case field.Content != nil && field.Content.Format == catalog.XML:
		p.content, err = xmlDocument(field.Content, w.decoder, value)
	case field.Content != nil:
		p.content, p.mediaType, err = w.body(field.Content, value)
	case value.Type == gjson.JSON && catalog.FormatOf(p.mediaType) != catalog.JSON:
		p.mediaType = "application/json"
		p.content = []byte(value.Raw)
	case field.File:
		p.content = []byte(rawjson.Text(value))
	default:
		p.content = []byte(rawjson.Text(inMediaType(p.mediaType, value)))
	}
	p.name = field.Name
	p.headers = append(rawjson.ParseObject(field.Headers), p.headers...)
	return p, err
}

// hasFile reports whether value, the fields of a form, gives a file.
func hasFile(body *catalog.Body, value gjson.Result) bool {
	for name, field := range value.All() {
		if body.Part(name.Str).File && (field.IsObject() || nested(field)) {
			return true
		}
	}
	return false
}

func (p part) write(writer *multipart.Writer) error {
	header, err := p.header()
	if err != nil {
		return err
	}
	body, err := writer.CreatePart(header)
	if err == nil {
		_, err = body.Write(p.content)
	}
	return err
}

func (p part) header() (textproto.MIMEHeader, error) {
	if strings.ContainsFunc(p.name+p.filename+p.mediaType, isControl) {
		return nil, errors.New("a part's name, filename or type cannot hold a line break or a control character")
	}
	header := textproto.MIMEHeader{}
	for _, member := range p.headers {
		text := joined(catalog.Simple, gjson.Parse(member.Value), verbatim)
		if member.Key == "" || escape(member.Key) != member.Key {
			return nil, fmt.Errorf("%q cannot be the name of a header; use letters, digits and -._~", member.Key)
		}
		if err := setHeader(http.Header(header), member.Key, text); err != nil {
			return nil, err
		}
	}
	switch {
	case p.name != "":
		// No header may rename a part, as it could then pass for a field that the server fixes.
		disposition := multipart.FileContentDisposition(p.name, p.filename)
		header.Set("Content-Disposition", strings.TrimSuffix(disposition, `; filename=""`))
	case p.filename != "" && header["Content-Disposition"] == nil:
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": p.filename}))
	}
	if p.mediaType != "" && isConcrete(p.mediaType) {
		header.Set("Content-Type", p.mediaType)
	}
	return header, nil
}
