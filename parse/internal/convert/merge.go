package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

const (
	// deepestMerge ends the merging of recursive schemas. Below it the later one stands alone, which only admits more.
	deepestMerge = 3
	mostProducts = 16
)

// annotates reports whether s constrains nothing.
func annotates(s *schema.Schema) bool {
	scalar := s.Type != "" || s.Enum != nil || s.Default != "" || s.Format != "" || s.Pattern != "" || s.Bounds != nil || s.Binary
	object := s.Properties != nil || s.Required != nil || s.Additional != nil || s.Closed || s.Omitted != nil
	return !scalar && !object && s.Ref == nil && s.AnyOf == nil && s.Items == nil && !s.UniqueItems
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
		case annotates(part):
			merged = annotated(merged, part)
		case annotates(merged):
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
	if a.Type != schema.Integer || b.Type != schema.Number {
		m.Type = cmp.Or(b.Type, a.Type)
	}
	m.Default, m.Format, m.Pattern = cmp.Or(b.Default, a.Default), cmp.Or(b.Format, a.Format), cmp.Or(b.Pattern, a.Pattern)
	m.UniqueItems, m.Binary = a.UniqueItems || b.UniqueItems, a.Binary || b.Binary
	m.Required, m.Omitted = union(a.Required, b.Required), union(a.Omitted, b.Omitted)
	m.Items, m.Additional = c.both(a.Items, b.Items), c.both(a.Additional, b.Additional)
	m.Closed = (a.Closed || b.Closed) && m.Additional == nil
	m.Bounds = tighter(a.Bounds, b.Bounds)
	if b.Enum != nil {
		m.Enum = slices.DeleteFunc(slices.Clone(b.Enum),
			func(value string) bool { return a.Enum != nil && !slices.Contains(a.Enum, value) })
		if len(m.Enum) == 0 {
			m.Enum = b.Enum
		}
	}
	m.Properties = slices.Clone(a.Properties)
	added := make(map[string]*schema.Schema, len(b.Properties))
	for _, property := range b.Properties {
		added[property.Name] = property.Schema
	}
	for i, property := range m.Properties {
		m.Properties[i].Schema = c.both(property.Schema, added[property.Name])
		delete(added, property.Name)
	}
	for _, property := range b.Properties {
		if added[property.Name] != nil {
			m.Properties = append(m.Properties, property)
		}
	}
	m.AnyOf, m.Exclusive = c.product(a.AnyOf, b.AnyOf), a.Exclusive || b.Exclusive
	return m
}

func tighter(a, b []schema.Bound) []schema.Bound {
	bounds := slices.Clone(a)
	for _, bound := range b {
		i := slices.IndexFunc(bounds, func(other schema.Bound) bool { return other.Keyword == bound.Keyword })
		if i < 0 {
			bounds = append(bounds, bound)
		} else if higher := gjson.Parse(bound.Value).Num > gjson.Parse(bounds[i].Value).Num; higher == strings.Contains(strings.ToLower(bound.Keyword), "min") {
			bounds[i] = bound
		}
	}
	return bounds
}

// both returns the merge of two nested schemas, put off if that needs a reference followed.
func (c *Converter) both(a, b *schema.Schema) *schema.Schema {
	switch {
	case a == nil || b == nil || a == b:
		return cmp.Or(b, a)
	case annotates(b) || a.Ref != nil && a.Ref == b.Ref:
		return annotated(a, b)
	case annotates(a) || c.generation >= deepestMerge:
		return annotated(b, annotated(a, b))
	case a.Ref == nil && b.Ref == nil:
		return c.merge(a, b)
	}
	generation, named := c.generation+1, c.byPublic[cmp.Or(b.Ref, a.Ref)]
	return &schema.Schema{Ref: c.lazy(named.at, func() (*schema.Schema, error) {
		x, y := a.Resolved(), b.Resolved()
		defer func(outer int) { c.generation = outer }(c.generation)
		c.generation = generation
		return c.merge(x, y), nil
	})}
}

// product returns the branches of a value that is in both unions, or those of b alone if there would be too many.
func (c *Converter) product(a, b []*schema.Schema) []*schema.Schema {
	if b == nil {
		return a
	}
	if a == nil || len(a)*len(b) > mostProducts {
		return b
	}
	var branches []*schema.Schema
	for _, x := range a {
		for _, y := range b {
			branches = append(branches, c.both(x, y))
		}
	}
	return branches
}

// settle finishes a merged schema: it drops what no longer applies, and fills in what is implied.
func settle(s *schema.Schema, node *tree.Node) {
	if s.Omitted != nil {
		s.Required = slices.DeleteFunc(slices.Clone(s.Required), func(name string) bool { return slices.Contains(s.Omitted, name) })
		s.Properties = slices.DeleteFunc(slices.Clone(s.Properties),
			func(p schema.Property) bool { return slices.Contains(s.Omitted, p.Name) })
	}
	if s.Type == "" && s.Enum != nil && s.AnyOf == nil {
		if t := schema.TypeOf(s.Enum[0]); !slices.ContainsFunc(s.Enum, func(value string) bool { return !t.Admits(value) }) {
			s.Type = t
		}
	}
	if s.AnyOf != nil {
		settleUnion(s)
	}
	if node.Get("format").String() == "unix-time" && !strings.Contains(strings.ToLower(s.Description), "unix") {
		s.Description = wording.Then(s.Description, "In Unix seconds.")
	}
	unexplained := s.Type == schema.String && s.Description == "" && s.Enum == nil && s.Format == "" && s.Default == ""
	if example := node.Get("example"); unexplained && telling(example) {
		s.Description = "Like " + strconv.Quote(wording.Line(example.Text)) + "."
	}
}

// telling reports whether an example is a short text, and no placeholder.
func telling(example *tree.Node) bool {
	const longest = 40
	text := wording.Line(example.String())
	return example.Is(tree.String) && text != "" && text != "string" && len(text) <= longest && !strings.ContainsAny(text, "<>")
}

// union returns the names of all lists in order, each once.
func union(lists ...[]string) (all []string) {
	seen := map[string]bool{}
	for _, list := range lists {
		for _, name := range list {
			if !seen[name] {
				all, seen[name] = append(all, name), true
			}
		}
	}
	return all
}
