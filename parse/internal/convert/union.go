package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// unions returns a schema for each of node's oneOf and anyOf. Both become anyOf, as real branches overlap.
func (c *Converter) unions(node *tree.Node) (parts []*schema.Schema) {
	for _, keyword := range []string{"oneOf", "anyOf"} {
		if node.Get(keyword) == nil {
			continue
		}
		u := &schema.Schema{}
		tags := c.discriminator(node)
		var titles []string
		for branch := range node.Get(keyword).Items {
			if isNull(branch) {
				u.Nullable = true
				continue
			}
			s := c.nested(branch)
			if target := c.target(branch); target != nil && tags.property != "" {
				s = c.tagged(s, target, tags)
			}
			u.AnyOf = append(u.AnyOf, s)
			titles = append(titles, wording.Line(branch.Get("title").String()))
		}
		if len(u.AnyOf) == 1 {
			u = annotated(u.AnyOf[0], u)
		} else if u.AnyOf != nil && !slices.ContainsFunc(u.AnyOf, func(s *schema.Schema) bool { return len(s.Enum) != 1 }) {
			u = asEnum(u, titles, c.description(node))
		}
		u.Exclusive = keyword == "oneOf"
		parts = append(parts, u)
	}
	return parts
}

// asEnum writes a union of constants as the enum that it is, with their meanings in its description.
func asEnum(u *schema.Schema, titles []string, description string) *schema.Schema {
	s := &schema.Schema{Nullable: u.Nullable}
	var meanings []string
	for i, branch := range u.AnyOf {
		s.Enum = append(s.Enum, branch.Enum...)
		value := strings.Trim(branch.Enum[0], `"`)
		meaning := cmp.Or(titles[i], strings.TrimSuffix(branch.Description, "."))
		if meaning != "" && wording.Snake(meaning) != wording.Snake(value) {
			meanings = append(meanings, value+": "+meaning)
		}
	}
	s.Enum = distinct(s.Enum)
	if description == "" {
		s.Description = wording.Shorten(wording.Sentence(strings.Join(meanings, "; ")), DescriptionBytes)
	}
	return s
}

// Rule says in a sentence which of an object's fields must be given, where its union or its size demands some. Else it is "".
func Rule(s *schema.Schema) string {
	var options []string
	for _, branch := range s.AnyOf {
		required := slices.DeleteFunc(slices.Clone(branch.Resolved().Required),
			func(name string) bool { return slices.Contains(s.Required, name) })
		if len(required) == 0 {
			return ""
		}
		options = append(options, strings.Join(required, ", "))
	}
	options = distinct(options)
	switch choice := wording.Line(strings.Join(options, "; ")); {
	case len(choice) > DescriptionBytes/2:
	case len(options) > 1 && s.Exclusive:
		return "Give exactly one of: " + choice + "."
	case len(options) > 0:
		return "Give at least one of: " + choice + "."
	case len(s.Required) == 0 && slices.Contains(s.Bounds, schema.Bound{Keyword: "minProperties", Value: "1"}):
		return "Give at least one field."
	}
	return ""
}

// finishUnion reconciles a union with the keywords beside it.
func finishUnion(s *schema.Schema) {
	var branches []*schema.Schema
	for _, branch := range s.AnyOf {
		untypedUnion := branch.Ref == nil && branch.Type == "" && branch.AnyOf != nil
		if untypedUnion && branch.Enum == nil && branch.Description == "" {
			branches = append(branches, branch.AnyOf...)
			s.Nullable = s.Nullable || branch.Nullable
		} else {
			branches = append(branches, branch)
		}
	}
	s.AnyOf = branches
	if s.Properties != nil {
		s.Closed = false // the branches add properties
		if rule := Rule(s); s.Exclusive && rule != "" && !strings.Contains(s.Description, rule) {
			s.Description = wording.Then(s.Description, rule)
		}
		return
	}
	if s.Items != nil || s.Type == "" {
		return
	}
	// Some clients refuse a type beside anyOf, and some documents' branches contradict it.
	for i, branch := range s.AnyOf {
		if branch.Ref == nil && branch.Type == "" && branch.AnyOf == nil {
			typed := *branch
			typed.Type = s.Type
			s.AnyOf[i] = &typed
		}
	}
	s.Type = ""
	s.Closed = false
}
