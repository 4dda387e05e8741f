package request

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// xmlDocument writes value as XML, with the names, attributes and order that the body's layout gives.
func xmlDocument(body *catalog.Body, decoder *schema.Decoder, value gjson.Result) ([]byte, error) {
	if value.Type == gjson.String {
		return []byte(value.Str), nil // the body is itself the document
	}
	root := *decoder.Decode(body.Layout).Resolved()
	// A root with no node of its own can still be one document, if its one member is the element.
	if hasOwnRoot := !layout(&root).NoNode || len(value.Map()) != 1; hasOwnRoot {
		root.XML = &schema.XML{XMLName: body.Root, Wrapped: true}
	}

	content := bytes.NewBufferString(xml.Header)
	w := xmlWriter{content: content, encoder: xml.NewEncoder(content)}
	w.value("", &root, value)
	if err := cmp.Or(w.err, w.encoder.Close()); err != nil {
		return nil, fmt.Errorf("body: %w", err)
	}
	return content.Bytes(), nil
}

// xmlWriter keeps its first error.
type xmlWriter struct {
	content *bytes.Buffer // which encoder writes to
	encoder *xml.Encoder
	err     error
}

func (w *xmlWriter) token(token xml.Token) { w.err = cmp.Or(w.err, w.encoder.EncodeToken(token)) }

func layout(s *schema.Schema) schema.XML {
	for _, alternative := range s.Alternatives() {
		if alternative.XML != nil {
			return *alternative.XML
		}
	}
	return schema.XML{}
}

func (w *xmlWriter) value(name string, s *schema.Schema, value gjson.Result) {
	own := layout(s)
	switch {
	case value.IsArray() && !own.Wrapped:
		w.elements(name, s, value)
	case value.IsObject() && own.NoNode:
		w.children(s, value)
	case own.CDATA:
		w.cdata(rawjson.Text(value))
	case own.Text, own.NoNode:
		w.token(xml.CharData(rawjson.Text(value)))
	default:
		w.element(name, s, value)
	}
}

// cdata writes past the encoder, which has no token for it. Text that would end the section is split between two.
func (w *xmlWriter) cdata(text string) {
	w.err = cmp.Or(w.err, w.encoder.Flush())
	w.content.WriteString("<![CDATA[" + strings.ReplaceAll(text, "]]>", "]]]]><![CDATA[>") + "]]>")
}

func (w *xmlWriter) element(name string, s *schema.Schema, value gjson.Result) {
	own := layout(s)
	start := xml.StartElement{Name: w.name(own, name), Attr: namespace(own)}
	if value.Type == gjson.Null {
		start.Attr = append(start.Attr, attribute("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"), attribute("xsi:nil", "true"))
	}
	if value.IsObject() {
		start.Attr = append(start.Attr, w.attributes(s, value)...)
	}
	w.token(start)
	switch {
	case value.IsArray():
		w.elements(cmp.Or(own.Name, name), s, value)
	case value.IsObject():
		w.children(s, value)
	default:
		w.token(xml.CharData(rawjson.Text(value)))
	}
	w.token(start.End())
}

func (w *xmlWriter) elements(name string, s *schema.Schema, list gjson.Result) {
	for item := range list.Values() {
		w.value(name, s.Resolved().Items, item)
	}
}

func (w *xmlWriter) attributes(s *schema.Schema, object gjson.Result) (attributes []xml.Attr) {
	for key, member := range object.All() {
		own := layout(s.Member(key.Str))
		if own.NoNode && member.IsObject() {
			attributes = append(attributes, w.attributes(s.Member(key.Str), member)...)
		}
		if own.Attribute && member.Type != gjson.Null {
			if own.Prefix != "" {
				attributes = append(attributes, namespace(own)...)
			}
			attributes = append(attributes, attribute(w.name(own, key.Str).Local, rawjson.Text(member)))
		}
	}
	return attributes
}

// children follows the schema's order, as XML schemas usually demand a sequence.
func (w *xmlWriter) children(s *schema.Schema, object gjson.Result) {
	members := rawjson.ParseObject(object.Raw)
	declared := s.Resolved()
	for _, property := range declared.Properties {
		if value := members.Get(property.Name); value != "" {
			w.child(property.Name, property.Schema, gjson.Parse(value))
		}
	}
	for _, member := range members {
		if declared.Property(member.Key) == nil {
			w.child(member.Key, cmp.Or(s.Member(member.Key), declared.Additional), gjson.Parse(member.Value))
		}
	}
}

func (w *xmlWriter) child(name string, s *schema.Schema, value gjson.Result) {
	if !layout(s).Attribute {
		w.value(name, s, value)
	}
}

// name checks what encoding/xml does not: a model can choose the keys of an open object.
func (w *xmlWriter) name(own schema.XML, fallback string) xml.Name {
	name := cmp.Or(own.Name, fallback)
	if own.Prefix != "" {
		name = own.Prefix + ":" + name
	}
	for i, r := range name {
		mayStart := unicode.IsLetter(r) || r == '_'
		mayFollow := unicode.IsDigit(r) || strings.ContainsRune("-.:", r)
		if !mayStart && (i == 0 || !mayFollow) {
			w.err = cmp.Or(w.err, fmt.Errorf("%.100q is not a valid XML name", name))
			break
		}
	}
	return xml.Name{Local: name}
}

func namespace(own schema.XML) []xml.Attr {
	if own.Namespace == "" {
		return nil
	}
	return []xml.Attr{attribute(strings.TrimSuffix("xmlns:"+own.Prefix, ":"), own.Namespace)}
}

func attribute(name, value string) xml.Attr {
	return xml.Attr{Name: xml.Name{Local: name}, Value: value}
}
