package convert

import (
	"cmp"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// mostEnumValues is more than the longest real lists of codes have. Each value of an enum is held several times over.
const mostEnumValues = 100_000

func addBound(s *schema.Schema, node, member *tree.Node) {
	keyword := member.Key
	literal := typed(member, schema.Number, true)
	value := gjson.Parse(literal).Num
	if schema.BoundType(keyword) != schema.Number {
		// A length of thousands is a database's limit, and tells a model nothing.
		const longest = 1000
		binds := value > 0
		if strings.HasPrefix(keyword, "max") {
			binds = value >= 0 && value <= longest
		}
		if count, _ := rawjson.Integer(literal); count != "" && binds {
			s.Bounds = append(s.Bounds, schema.Bound{Keyword: keyword, Value: count})
		}
		return
	}
	// 3.0 writes exclusiveMinimum: true beside minimum.
	if exclusive := "exclusive" + strings.Replace(keyword, "m", "M", 1); node.Get(exclusive).True() {
		keyword = exclusive
	}
	widthOfType := value == math.MaxInt32 || value == math.MinInt32 || math.Abs(value) >= math.MaxInt64
	invalid := literal == "" || keyword == "multipleOf" && value <= 0
	if !invalid && !widthOfType {
		s.Bounds = append(s.Bounds, schema.Bound{Keyword: keyword, Value: literal})
	}
}

// allowedValues returns what a schema's const or enum lists.
func (c *Converter) allowedValues(node *tree.Node) []tree.Node {
	if only := node.Get("const"); only != nil {
		return []tree.Node{*only}
	}
	switch enum := c.document.Optional(cmp.Or(node.Get("enum"), node.Get("x-extensible-enum"))); {
	case enum == nil, enum.Is(tree.Null):
		return nil
	case enum.Is(tree.Array):
		return enum.Children
	default:
		return []tree.Node{*enum}
	}
}

// enum reads the values that a schema allows. With repair, they are turned into its type.
func (c *Converter) enum(s *schema.Schema, node *tree.Node, repair bool) {
	values := c.allowedValues(node)
	// A list's enum of scalars was meant for its items.
	ofScalars := len(values) > 0 && values[0].Scalar()
	if s.Type == schema.Array && repair && ofScalars {
		s.Items = cmp.Or(s.Items, &schema.Schema{})
		if s.Items.Ref != nil || s.Items.Enum != nil {
			return
		}
		s = s.Items
	}
	if len(values) > mostEnumValues {
		err := node.Errorf("the enum has more than %d values, which is the limit", mostEnumValues)
		c.document.Problems.Warn(err, "any value of its type is taken")
		return
	}
	seen := make(map[string]bool, len(values))
	for i := range values {
		value := &values[i]
		if text := typed(value, s.Type, repair); value.Is(tree.Null) {
			s.Nullable = s.Nullable || repair
		} else if text != "" && !seen[text] {
			seen[text] = true
			s.Enum = append(s.Enum, text)
		}
	}
	if s.Enum != nil && isOpenEnum(node, len(s.Enum)) {
		s.Type = cmp.Or(s.Type, commonType(s.Enum))
		s.Examples = s.Enum
		s.Enum = nil
	}
}

// typed returns a value as JSON of type t, or "" if it is not one. With repair, "10" is 10 and 10 is "10".
func typed(value *tree.Node, t schema.Type, repair bool) string {
	text := value.JSON()
	switch {
	case t.Admits(text):
		return text
	case !repair || !value.Scalar():
		return ""
	case t == schema.String:
		return rawjson.Quote(value.Text)
	case t == schema.Array, t == schema.Object:
		return ""
	case gjson.Valid(value.Text) && t.Admits(strings.TrimSpace(value.Text)):
		return strings.TrimSpace(value.Text)
	}
	return ""
}

// visible returns text, or "" if it hides something.
func visible(text string) string {
	if strings.ContainsFunc(text, wording.Invisible) {
		return ""
	}
	return text
}
