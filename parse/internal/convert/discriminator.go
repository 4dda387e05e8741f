package convert

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// tags is a discriminator: the property that names a value's subtype, and the names that map to each.
type tags struct {
	property string
	subtypes []*tree.Node
	values   map[*tree.Node][]string // as JSON
	fallback *tree.Node              // the subtype of a value that has no tag, or an unknown one
}

func (c *Converter) namedSchemas() *tree.Node {
	return cmp.Or(c.document.Root.Get("components", "schemas"), c.document.Root.Get("definitions"))
}

func (c *Converter) target(node *tree.Node) *tree.Node {
	if ref := load.Ref(node); ref != nil {
		target, _ := c.document.Target(ref) // converting it reports the fault
		return target
	}
	return nil
}

func (c *Converter) discriminator(node *tree.Node) (t tags) {
	declared := node.Get("discriminator")
	if declared == nil || c.use == Reply {
		return t
	}
	t = tags{property: cmp.Or(declared.Get("propertyName"), declared).Text, values: map[*tree.Node][]string{}}
	for entry := range declared.Get("mapping").Members {
		subtype := c.mapped(entry)
		if subtype == nil {
			continue
		}
		if t.values[subtype] == nil {
			t.subtypes = append(t.subtypes, subtype)
		}
		t.values[subtype] = append(t.values[subtype], rawjson.Quote(entry.Key))
	}
	if entry := declared.Get("defaultMapping"); entry != nil {
		t.fallback = c.mapped(entry)
	}
	return t
}

// mapped returns the schema that an entry of a discriminator's mapping names or refers to, or nil.
func (c *Converter) mapped(entry *tree.Node) (subtype *tree.Node) {
	if !strings.HasPrefix(entry.Text, "#/") { // a pointer is no name, and the names may be thousands
		subtype = c.namedSchemas().Get(entry.Text)
	}
	if subtype == nil && strings.ContainsAny(entry.Text, "#/.") {
		subtype, _ = c.document.Target(entry)
	}
	return subtype
}

// tagged returns a subtype whose discriminating property says which value chooses it.
func (c *Converter) tagged(s *schema.Schema, subtype *tree.Node, t tags) *schema.Schema {
	if subtype == t.fallback {
		return s
	}
	values := t.values[subtype]
	if own := cmp.Or(subtype.Get("x-ms-discriminator-value"), subtype.Get("x-discriminator-value")); own != nil && values == nil {
		values = []string{rawjson.Quote(own.Text)}
	}
	return &schema.Schema{Description: s.Description, Ref: c.lazy(subtype, func() (*schema.Schema, error) {
		resolved := s.Resolved()
		declared := resolved.Property(t.property).Resolved()
		tag := &schema.Schema{Type: schema.String, Enum: values}
		notText := declared.Type != "" && declared.Type != schema.String
		switch {
		case len(declared.Enum) == 1, resolved.Type != schema.Object, notText:
			return resolved, nil
		case values == nil && declared.Enum == nil:
			// With no mapping the value is the schema's name, but too many documents stray from that to insist.
			tag.Description = "Usually " + rawjson.Quote(subtype.Key) + "."
		}
		return c.merge(resolved, &schema.Schema{Properties: []schema.Property{{Name: t.property, Schema: tag}}}), nil
	})}
}

// listsSubtypes reports whether a schema names its subtypes in a union.
func listsSubtypes(node *tree.Node) bool {
	return node.Get("oneOf") != nil || node.Get("anyOf") != nil
}

// inherits reports whether owner takes parent as its base, and so must not be offered parent's subtypes again.
func (c *Converter) inherits(owner, parent *tree.Node) bool {
	if !listsSubtypes(parent) {
		_, constrains := c.countParts(owner)
		return parent.Get("discriminator") != nil && (constrains || slices.Contains(c.extendersOf(parent), owner))
	}
	for branch := range cmp.Or(parent.Get("oneOf"), parent.Get("anyOf")).Items {
		if owner != nil && c.target(branch) == owner {
			return true
		}
	}
	return false
}

// extendersOf returns the named schemas whose allOf refers to parent.
func (c *Converter) extendersOf(parent *tree.Node) []*tree.Node {
	if c.extenders == nil {
		c.extenders = map[*tree.Node][]*tree.Node{}
		for named := range c.namedSchemas().Members {
			for part := range named.Get("allOf").Items {
				// An unused schema's reference to another file is not ours to follow.
				if strings.HasPrefix(load.Ref(part).String(), "#") {
					c.extenders[c.target(part)] = append(c.extenders[c.target(part)], named)
				}
			}
		}
	}
	return c.extenders[parent]
}

// subtypes returns the union that a discriminator implies on a schema that others extend.
func (c *Converter) subtypes(parent *tree.Node) *schema.Schema {
	t := c.discriminator(parent)
	related := []*tree.Node{parent}
	known := map[*tree.Node]bool{parent: true}
	add := func(members []*tree.Node) {
		for _, member := range members {
			if !known[member] {
				known[member] = true
				related = append(related, member)
			}
		}
	}
	add(t.subtypes)
	if t.fallback != nil {
		add([]*tree.Node{t.fallback})
	}
	for i := 0; i < len(related); i++ {
		add(c.extendersOf(related[i]))
	}
	base := &schema.Schema{Ref: c.define(definitionKey{parent, true})}
	if len(related) == 1 {
		return base
	}
	u := c.annotations(parent)
	for _, subtype := range related[1:] {
		u.AnyOf = append(
			u.AnyOf,
			c.tagged(&schema.Schema{Ref: c.define(definitionKey{subtype, subtype.Get("discriminator") != nil})}, subtype, t),
		)
	}
	if itself := c.ownBranch(base, parent, t); itself != nil {
		u.AnyOf = append(u.AnyOf, itself)
	}
	return u
}

// ownBranch returns the branch for a value of the parent's own type, or nil if every tag belongs to a subtype.
func (c *Converter) ownBranch(base *schema.Schema, parent *tree.Node, t tags) *schema.Schema {
	if t.values[parent] != nil || t.subtypes == nil || t.fallback == parent {
		return c.tagged(base, parent, t)
	}
	resolved := base.Resolved()
	tag := &schema.Schema{Pattern: regexp.QuoteMeta(parent.Key) + "$"}
	if declared := resolved.Property(t.property).Resolved().Enum; declared != nil {
		tag = &schema.Schema{Enum: slices.DeleteFunc(slices.Clone(declared), func(value string) bool {
			return slices.ContainsFunc(t.subtypes, func(subtype *tree.Node) bool { return slices.Contains(t.values[subtype], value) })
		})}
		if len(tag.Enum) == 0 {
			return nil
		}
	}
	return c.merge(resolved, &schema.Schema{Properties: []schema.Property{{Name: t.property, Schema: tag}}})
}
