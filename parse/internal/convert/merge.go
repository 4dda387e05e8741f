package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

const (
	// deepestMerge ends the merging of recursive schemas. Below it the later one stands alone, which only admits more.
	deepestMerge = 3
	// mostCombinations is the most branches that merging two unions may give.
	mostCombinations = 16
)

// onlyAnnotates reports whether s constrains nothing.
func onlyAnnotates(s *schema.Schema) bool {
	ofValue := s.Type != "" || s.Enum != nil || s.Default != ""
	ofText := s.Format != "" || s.Pattern != "" || s.Binary
	ofMembers := s.Properties != nil || s.Required != nil || s.Omitted != nil
	ofOtherMembers := s.Additional != nil || s.Closed
	ofItems := s.Items != nil || s.UniqueItems
	byOthers := s.Ref != nil || s.AnyOf != nil
	return !cmp.Or(ofValue, ofText, ofMembers, ofOtherMembers, ofItems, byOthers, s.Bounds != nil)
}

// annotated returns a copy of s with the annotations of by.
func annotated(s, by *schema.Schema) *schema.Schema {
	copied := *s
	copied.Description = cmp.Or(by.Description, s.Description)
	copied.XML = cmp.Or(by.XML, s.XML)
	copied.Nullable = s.Nullable || by.Nullable
	return &copied
}

// mergeAll returns a new schema that is all of parts. A lone reference stays a reference.
func (c *Converter) mergeAll(parts []*schema.Schema) (*schema.Schema, error) {
	merged := parts[0]
	for _, part := range parts[1:] {
		switch {
		case onlyAnnotates(part):
			merged = annotated(merged, part)
		case onlyAnnotates(merged):
			merged = annotated(part, annotated(merged, part))
		default:
			a, errA := c.resolve(merged)
			b, errB := c.resolve(part)
			if err := cmp.Or(errA, errB); err != nil {
				return nil, err
			}
			merged = c.merge(a, b)
		}
	}
	return merged, nil
}

// merge unites two resolved schemas. Where they contradict each other, b wins.
func (c *Converter) merge(a, b *schema.Schema) *schema.Schema {
	m := annotated(a, b)
	m.Type = narrowerType(a.Type, b.Type)
	m.Enum = commonValues(a.Enum, b.Enum)
	if b.Examples != nil {
		m.Examples = b.Examples
	}
	m.Default = cmp.Or(b.Default, a.Default)
	m.Format = cmp.Or(b.Format, a.Format)
	m.Pattern = cmp.Or(b.Pattern, a.Pattern)
	m.Bounds = tighterBounds(a.Bounds, b.Bounds)
	m.Binary = a.Binary || b.Binary
	m.Wide = a.Wide || b.Wide
	m.Quotable = (a.Quotable || b.Quotable) && mayBeLarge(m)

	m.Items = c.mergeNested(a.Items, b.Items)
	m.UniqueItems = a.UniqueItems || b.UniqueItems

	m.Required = distinct(a.Required, b.Required)
	m.Omitted = mergeOmitted(a, b)
	m.Annotated = a.Annotated || b.Annotated
	m.Additional = c.mergeNested(a.Additional, b.Additional)
	m.Closed = (a.Closed || b.Closed) && m.Additional == nil
	m.Properties = c.mergeProperties(a.Properties, b.Properties)

	m.AnyOf = c.mergeUnions(a.AnyOf, b.AnyOf)
	m.Exclusive = a.Exclusive || b.Exclusive
	return m
}

func narrowerType(a, b schema.Type) schema.Type {
	if a == schema.Integer && b == schema.Number {
		return a
	}
	return cmp.Or(b, a)
}

// commonValues returns the values that are in both enums, or those of b if there are none. A nil enum admits any value.
func commonValues(a, b []string) []string {
	if b == nil {
		return a
	}
	inA := setOf(a)
	common := slices.DeleteFunc(slices.Clone(b), func(value string) bool { return !inA[value] })
	if len(common) == 0 {
		return b
	}
	return common
}

func tighterBounds(a, b []schema.Bound) []schema.Bound {
	bounds := slices.Clone(a)
	for _, bound := range b {
		i := slices.IndexFunc(bounds, func(other schema.Bound) bool { return other.Keyword == bound.Keyword })
		if i < 0 {
			bounds = append(bounds, bound)
			continue
		}
		isMinimum := strings.HasPrefix(bound.Keyword, "min") || bound.Keyword == "exclusiveMinimum"
		isHigher := gjson.Parse(bound.Value).Num > gjson.Parse(bounds[i].Value).Num
		if isHigher == isMinimum {
			bounds[i] = bound
		}
	}
	return bounds
}

// mergeProperties returns the properties of a, each merged with b's of the same name, and then the rest of b's.
func (c *Converter) mergeProperties(a, b []schema.Property) []schema.Property {
	unmerged := make(map[string]schema.Property, len(b))
	for _, property := range b {
		unmerged[property.Name] = property
	}
	merged := slices.Clone(a)
	for i, property := range merged {
		merged[i].Schema = c.mergeNested(property.Schema, unmerged[property.Name].Schema)
		merged[i].Settings = cmp.Or(unmerged[property.Name].Settings, property.Settings)
		delete(unmerged, property.Name)
	}
	for _, property := range b {
		if unmerged[property.Name].Schema != nil {
			merged = append(merged, property)
		}
	}
	return merged
}

// mergeNested returns the merge of two nested schemas, put off if that needs a reference followed.
func (c *Converter) mergeNested(a, b *schema.Schema) *schema.Schema {
	switch {
	case a == nil || b == nil || a == b:
		return cmp.Or(b, a)
	case onlyAnnotates(b) || a.Ref != nil && a.Ref == b.Ref:
		return annotated(a, b)
	case onlyAnnotates(a) || c.mergeDepth >= deepestMerge:
		return annotated(b, annotated(a, b))
	case a.Ref == nil && b.Ref == nil:
		return c.merge(a, b)
	}
	mergeDepth := c.mergeDepth + 1
	named := c.byPublic[cmp.Or(b.Ref, a.Ref)]
	return &schema.Schema{Ref: c.lazy(named.at, func() (*schema.Schema, error) {
		x := a.Resolved()
		y := b.Resolved()
		defer func(outer int) { c.mergeDepth = outer }(c.mergeDepth)
		c.mergeDepth = mergeDepth
		return c.merge(x, y), nil
	})}
}

// mergeUnions returns the branches of a value that is in both unions, or those of b alone if there would be too many.
func (c *Converter) mergeUnions(a, b []*schema.Schema) []*schema.Schema {
	if b == nil {
		return a
	}
	if a == nil || len(a)*len(b) > mostCombinations {
		return b
	}
	var branches []*schema.Schema
	for _, x := range a {
		for _, y := range b {
			branches = append(branches, c.mergeNested(x, y))
		}
	}
	return branches
}

// distinct returns the names of all lists in order, each once.
func distinct(lists ...[]string) []string {
	var all []string
	seen := map[string]bool{}
	for _, list := range lists {
		for _, name := range list {
			if !seen[name] {
				seen[name] = true
				all = append(all, name)
			}
		}
	}
	return all
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
