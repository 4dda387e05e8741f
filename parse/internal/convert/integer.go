package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// largestSafeInteger is the last integer that JavaScript, and so most hosts, can tell from its neighbours.
const largestSafeInteger = 1<<53 - 1

// mayBeWide reports whether an integer may have 64 bits: its format or maximum says so, or it has no format.
func mayBeWide(node *tree.Node) bool {
	if node.Get("format") == nil && namesInteger(node.Get("type")) {
		return true
	}
	wideNames := []string{"int64", "uint64", "long", "bigint", "snowflake"}
	named := slices.Contains(wideNames, strings.ToLower(node.Get("format").String())) ||
		slices.Contains(wideNames, node.Get("type").String())
	return named || gjson.Parse(node.Get("maximum").String()).Num > largestSafeInteger
}

// namesInteger reports whether the value of a type keyword is "integer", or a list that has it.
func namesInteger(keyword *tree.Node) bool {
	for name := range keyword.Items {
		if name.String() == "integer" {
			return true
		}
	}
	return keyword.String() == "integer"
}

// NamesIdentifier reports whether a name is that of a value which a model copies from a reply, such as petId or cursor.
// Those are the integers that are large in practice. Counts and durations are not, though many are declared as int64.
func NamesIdentifier(name string) bool {
	return Mentions(name,
		"id", "ids", "uid", "key", "cursor", "token", "after", "before", "since", "snowflake", "nano", "nanos", "nanoseconds", "ns")
}

// Quotable returns s such that a 64-bit integer, or each in a list, may also be given as a string of digits.
// Results carry large integers as strings, and a host that validates arguments would refuse to send one back.
// It returns s itself if s is no such integer.
func Quotable(s *schema.Schema) *schema.Schema {
	resolved := s.Resolved()
	if resolved.Items != nil && mayBeLarge(resolved.Items.Resolved()) {
		list := *resolved
		list.Items = Quotable(resolved.Items)
		return &list
	}
	if !mayBeLarge(resolved) {
		return s
	}
	integer := *resolved
	integer.Quotable = true
	return &integer
}

func mayBeLarge(s *schema.Schema) bool {
	limitsToSafe := func(bound schema.Bound) bool {
		isMaximum := bound.Keyword == "maximum" || bound.Keyword == "exclusiveMaximum"
		return isMaximum && gjson.Parse(bound.Value).Num <= largestSafeInteger
	}
	unlisted := s.Type == schema.Integer && s.Enum == nil && s.AnyOf == nil
	return s.Wide && unlisted && !slices.ContainsFunc(s.Bounds, limitsToSafe)
}

// property converts the schema of an object's property.
func (c *Converter) property(node *tree.Node) *schema.Schema {
	s := c.nested(node)
	if c.use != Request || !c.reachesInteger(node, 0) || !NamesIdentifier(node.Key) {
		return s
	}
	return Quotable(s)
}

// reachesInteger reports whether node is a wide integer or a list of them, directly or by references and wrappers.
// It reads the document, as a converted reference cannot be followed while the schema that it refers to is being converted.
func (c *Converter) reachesInteger(node *tree.Node, depth int) bool {
	const deepestWrapper = 4
	switch {
	case node == nil, depth > deepestWrapper:
		return false
	case load.Ref(node) != nil:
		return c.reachesInteger(c.target(node), depth+1)
	case node.Get("items") != nil:
		return c.reachesInteger(node.Get("items"), depth+1)
	}
	// Only a wrapper around one schema is followed: any other part might lead back to the object that is being converted.
	var wrapped []*tree.Node
	for part := range cmp.Or(node.Get("allOf"), node.Get("oneOf"), node.Get("anyOf")).Items {
		if !isNull(part) {
			wrapped = append(wrapped, part)
		}
	}
	if wrapped != nil {
		return len(wrapped) == 1 && c.reachesInteger(wrapped[0], depth+1)
	}
	return mayBeWide(node)
}
