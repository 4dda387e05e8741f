package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// annotations reads what may stand beside a reference in any version.
func (c *Converter) annotations(node *tree.Node) *schema.Schema {
	s := &schema.Schema{Description: c.description(node), Nullable: node.Get("nullable").True() || node.Get("x-nullable").True()}
	if layout := node.Get("xml"); layout != nil && c.use == XMLLayout {
		kind := layout.Get("nodeType").String()
		s.XML = &schema.XML{
			XMLName: catalog.XMLName{
				Name:      layout.Get("name").String(),
				Prefix:    layout.Get("prefix").String(),
				Namespace: layout.Get("namespace").String(),
			},
			Attribute: layout.Get("attribute").True() || kind == "attribute",
			Wrapped:   layout.Get("wrapped").True() || kind == "element",
			Text:      cmp.Or(layout.Get("x-text"), layout.Get("x-ms-text")).True() || kind == "text",
			CDATA:     kind == "cdata",
			NoNode:    kind == "none",
		}
		if s.XML.NoNode && node.Get("$ref") != nil {
			s.XML = nil // the node is that of the schema referred to
		}
	}
	return s
}

func typeNamed(name string) schema.Type {
	name = strings.ToLower(name)
	switch name {
	case "string", "integer", "number", "boolean", "array", "object", "null":
		return schema.Type(name)
	case "file", "date", "date-time", "datetime", "uuid":
		return schema.String
	case "int", "int32", "int64", "long":
		return schema.Integer
	case "float", "double", "decimal":
		return schema.Number
	case "bool":
		return schema.Boolean
	}
	return ""
}

func declaredTypes(node *tree.Node) (types []schema.Type, null bool) {
	declared := node.Get("type")
	for item := range declared.Items {
		if t := typeNamed(item.Text); item.Is(tree.Null) || t == schema.Null {
			null = true
		} else if t != "" && !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	return types, null
}

func isNull(node *tree.Node) bool {
	types, null := declaredTypes(node)
	enum := node.Get("enum")
	byType := types == nil && null
	byEnum := enum.Is(tree.Array) && len(enum.Children) == 1 && enum.Children[0].Is(tree.Null)
	return byType || byEnum || node.Get("const").Is(tree.Null)
}

// keywords reads a schema's own constraints. A list of types becomes a branch for each.
func (c *Converter) keywords(s *schema.Schema, node *tree.Node) {
	types, null := declaredTypes(node)
	s.Nullable = s.Nullable || null
	if isIntOrString(node) {
		types = []schema.Type{schema.Integer, schema.String}
	}
	switch {
	case isNull(node):
		s.Type = schema.Null
	case len(types) > 1:
		for _, t := range types {
			branch := &schema.Schema{Type: t}
			c.constrain(branch, node, false)
			if branch.Enum != nil || node.Get("enum") == nil {
				s.AnyOf = append(s.AnyOf, branch)
			}
		}
	default:
		if len(types) == 1 {
			s.Type = types[0]
		}
		c.constrain(s, node, true)
	}
}

// constrain reads the keywords that apply to s's type. With repair, enum values are turned into that type.
func (c *Converter) constrain(s *schema.Schema, node *tree.Node, repair bool) {
	if s.Type == "" && (node.Get("properties").Is(tree.Object) || node.Get("additionalProperties").Is(tree.Object)) {
		s.Type = schema.Object
	} else if s.Type == "" && cmp.Or(node.Get("items"), node.Get("prefixItems")) != nil {
		s.Type = schema.Array
	}
	applies := func(t schema.Type) bool {
		isKindOf := s.Type == schema.Integer && t == schema.Number
		return s.Type == "" || s.Type == t || isKindOf
	}
	if applies(schema.Object) {
		c.object(s, node)
	}
	if applies(schema.Array) {
		c.array(s, node)
	}
	if applies(schema.String) {
		c.text(s, node)
	}
	if c.use == Reply && s.Type != schema.Integer && s.Type != schema.Number {
		return
	}
	for member := range node.Members {
		if t := schema.BoundType(member.Key); t != "" && applies(t) {
			addBound(s, node, member)
		}
	}
	c.enum(s, node, repair)
	if c.use == Reply {
		// With the bounds and the enum, the format tells whether a number may be too large for JavaScript.
		s.Format = strings.ToLower(node.Get("format").String())
		return
	}
	s.Wide = s.Type == schema.Integer && mayBeWide(node)
	const longestDefault = 100
	if value := node.Get("default"); value != nil && !value.Is(tree.Null) {
		text := typed(value, s.Type, repair)
		allowed := s.Enum == nil || slices.Contains(s.Enum, text)
		if allowed && len(text) <= longestDefault && text != `""` {
			s.Default = visible(text)
		}
	}
}

func (c *Converter) object(s *schema.Schema, node *tree.Node) {
	if required := c.document.Optional(node.Get("required")); required.Is(tree.Array) {
		s.Required = required.Strings()
	}
	for property := range c.document.Optional(node.Get("properties")).Members {
		s.Annotated = s.Annotated || c.use == Request && isOData(property)
		if c.omits(property, 0) {
			s.Omitted = append(s.Omitted, c.omitted(property))
			continue
		}
		converted := schema.Property{Name: property.Key, Schema: c.property(property), Settings: c.recordSettings(property)}
		s.Properties = append(s.Properties, converted)
		if required := property.Get("required"); required.Scalar() && required.True() {
			s.Required = append(s.Required, property.Key)
		}
	}
	s.Required = distinct(s.Required)
	switch additional := node.Get("additionalProperties"); {
	case node.Get("patternProperties") != nil, additional.True():
		s.Additional = &schema.Schema{}
	case additional.False():
		s.Closed = true
	case additional.Is(tree.Object):
		s.Additional = c.nested(additional)
	case keepsUnknownFields(node):
		s.Additional = &schema.Schema{}
	}
}

func (c *Converter) array(s *schema.Schema, node *tree.Node) {
	first := node.Get("prefixItems")
	rest := node.Get("items")
	if first == nil && rest.Is(tree.Array) {
		// Before 2020-12 a tuple was written so. Many documents mean a list of those types by it, so it takes no others unasked.
		first = rest
		rest = node.Get("additionalItems")
	}
	var choices []*schema.Schema
	for _, items := range []*tree.Node{first, rest} {
		for item := range items.Items {
			if !item.Is(tree.Bool) {
				choices = append(choices, c.nested(item))
			}
		}
	}
	if first.Is(tree.Array) && choices != nil {
		length := len(first.Children)
		most, err := strconv.Atoi(node.Get("maxItems").String())
		mayBeLonger := err != nil || most > length
		takesAnyMore := rest.True() || rest == nil && first.Key == "prefixItems"
		switch {
		case takesAnyMore && mayBeLonger:
			choices = append(choices, &schema.Schema{})
		case rest.False() && err != nil && c.use != Reply:
			s.Bounds = append(s.Bounds, schema.Bound{Keyword: "maxItems", Value: strconv.Itoa(length)})
		}
	}
	if len(choices) == 1 {
		s.Items = choices[0]
	} else if choices != nil {
		s.Items = &schema.Schema{AnyOf: choices} // a tuple, whose order the API judges
	}
	s.UniqueItems = c.use != Reply && node.Get("uniqueItems").True()
}

func (c *Converter) text(s *schema.Schema, node *tree.Node) {
	format := strings.ToLower(node.Get("format").String())
	encoded := node.Get("contentEncoding") != nil || format == "byte" || format == "base64"
	calledFile := format == "binary" || format == "file" || strings.EqualFold(node.Get("type").String(), "file")
	content := node.Get("contentMediaType")
	holdsBytes := content != nil && !encoded && catalog.FormatOf(content.Text) != catalog.JSON
	s.Binary = calledFile || holdsBytes
	if c.use == Reply {
		return
	}
	switch format {
	case "date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid":
		s.Format = format
	case "url":
		s.Format = "uri"
	}
	if encoded && !Mentions(s.Description, "base64", "base64url") {
		s.Description = wording.Then(s.Description, "In base64.")
	}
	if node.Get("enum") == nil && s.Type == schema.String {
		s.Pattern = integerPattern(format)
	}
	if pattern := node.Get("pattern").String(); pattern != "" {
		if _, known := c.patterns[pattern]; !known {
			c.patterns[pattern] = portable(pattern)
		}
		if c.patterns[pattern] {
			s.Pattern = pattern
		}
	}
}
