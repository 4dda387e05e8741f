package request

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime/multipart"
	"net/textproto"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// part is one part of a multipart body. Only a file has a filename.
type part struct {
	name, filename, mediaType string
	content                   []byte
}

func multipartForm(body *catalog.Body, files *fileReader, value gjson.Result) ([]byte, string, error) {
	if !value.IsObject() {
		return nil, "", errors.New("body: must be an object, with a member for each part")
	}
	var content bytes.Buffer
	writer := multipart.NewWriter(&content)
	for name, field := range value.All() {
		parts, err := fieldParts(body.Part(name.Str), files, field)
		for _, p := range parts {
			err = cmp.Or(err, p.write(writer))
		}
		if err != nil {
			return nil, "", fmt.Errorf("%s: %w", name.Str, err)
		}
	}
	err := writer.Close()
	return content.Bytes(), catalog.BareMediaType(body.MediaType) + "; boundary=" + writer.Boundary(), err
}

// fieldParts gives each element of a list its own part, unless the document says otherwise.
func fieldParts(field catalog.Part, files *fileReader, value gjson.Result) ([]part, error) {
	var parts []part
	if field.Encoding.Style != "" && !field.File {
		for _, p := range formPairs(field.Name, field.Encoding, value, verbatim) {
			parts = append(parts, part{name: p.key, content: []byte(p.value)})
		}
		return parts, nil
	}
	elements := []gjson.Result{value}
	if value.IsArray() && (field.File || catalog.FormatOf(field.Encoding.MediaType) != catalog.JSON) {
		elements = value.Array()
	}
	for _, element := range elements {
		p := part{mediaType: field.Encoding.MediaType, content: []byte(rawjson.Text(element))}
		switch {
		case field.File && element.IsObject():
			var err error
			if p, err = files.read(element, field.Encoding.MediaType); err != nil {
				return nil, err
			}
			p.filename = cmp.Or(p.filename, field.Name)
		case element.Type == gjson.JSON && catalog.FormatOf(p.mediaType) != catalog.JSON:
			p.mediaType = "application/json"
		case !field.File:
			p.content = []byte(rawjson.Text(inMediaType(p.mediaType, element)))
		}
		p.name = field.Name
		parts = append(parts, p)
	}
	return parts, nil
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
	if strings.ContainsFunc(p.name+p.filename, isControl) {
		return errors.New("a part's name or filename cannot hold a line break or a control character")
	}
	disposition := multipart.FileContentDisposition(p.name, p.filename)
	header := textproto.MIMEHeader{"Content-Disposition": {strings.TrimSuffix(disposition, `; filename=""`)}}
	if p.mediaType != "" && isConcrete(p.mediaType) {
		header.Set("Content-Type", p.mediaType)
	}
	body, err := writer.CreatePart(header)
	if err == nil {
		_, err = body.Write(p.content)
	}
	return err
}
