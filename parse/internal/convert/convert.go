// Package convert turns a document's schemas, of any version, into the runtime's one dialect.
package convert

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// Use is what schemas are converted for.
type Use int

// The uses.
const (
	Request   Use = iota // keeps all that a model needs in order to give a value
	XMLLayout            // keeps how XML is written, and no descriptions
	Reply                // keeps only names and types
)

// Converter converts each referenced schema once, and only when it is needed. It is not safe for concurrent use.
type Converter struct {
	document   *load.Document
	use        Use
	strictRefs bool
	cleaner    *prose.Cleaner
	protobuf   bool

	definitions map[definitionKey]*definition
	byPublic    map[*schema.Definition]*definition
	names       map[string]int
	patterns    map[string]bool
	extenders   map[*tree.Node][]*tree.Node
	settings    []*tree.Node // the x-mcp of properties
	depth       int          // definitions being converted
	mergeDepth  int          // merges of merges that led to the definition being converted
}

// definitionKey names a schema as a value, or as a base: without the subtypes that its discriminator adds.
type definitionKey struct {
	node *tree.Node
	base bool
}

type definition struct {
	schema.Definition
	at        *tree.Node
	converted *schema.Schema
	running   bool
	err       error
}

// New returns a Converter for the schemas of document. strictRefs says that keywords beside a $ref
// apply too, as they do from OpenAPI 3.1 on. Otherwise only a description, nullable and xml are read there.
func New(document *load.Document, use Use, strictRefs bool, cleaner *prose.Cleaner) *Converter {
	c := &Converter{
		document:    document,
		use:         use,
		strictRefs:  strictRefs,
		cleaner:     cleaner,
		definitions: map[definitionKey]*definition{},
		byPublic:    map[*schema.Definition]*definition{},
		names:       map[string]int{},
		patterns:    map[string]bool{},
	}
	c.protobuf = use == Request && hasProtobufSchemas(c.namedSchemas())
	return c
}

// Root converts the schema of a parameter, body or reply. It fails if that schema's own
// type cannot be known; a fault further down is a warning, and leaves that part open.
func (c *Converter) Root(node *tree.Node) (*schema.Schema, error) {
	c.depth++ // so that the fault is ours to report
	defer func() { c.depth-- }()
	s, err := c.convert(node, node)
	if err == nil {
		_, err = c.resolve(s)
	}
	return s, err
}

// nested converts a property, an item or a branch.
func (c *Converter) nested(node *tree.Node) *schema.Schema {
	// Merging needs its parts converted, which they may not be while we are inside one of them.
	if c.merges(node) {
		return &schema.Schema{Ref: c.define(definitionKey{node: node})}
	}
	s, err := c.convert(node, nil)
	if err != nil {
		c.warn(err)
		return &schema.Schema{Description: c.description(node)}
	}
	return s
}

func (c *Converter) warn(err error) {
	if c.use == Reply {
		c.document.Problems.Warn(err, "the reply is not described there")
	} else {
		c.document.Problems.Warn(err, "any value is taken there")
	}
}

func (c *Converter) define(key definitionKey) *schema.Definition {
	if known := c.definitions[key]; known != nil {
		return &known.Definition
	}
	d := c.lazy(key.node, func() (*schema.Schema, error) { return c.convertKey(key) })
	c.definitions[key] = c.byPublic[d]
	return d
}

// lazy returns a definition that build makes when it is first needed.
func (c *Converter) lazy(at *tree.Node, build func() (*schema.Schema, error)) *schema.Definition {
	name := cmp.Or(naming.Snake(at.Key), "schema")
	if c.use == XMLLayout {
		name = "xml." + name
	}
	c.names[name]++
	if c.names[name] > 1 {
		name += "." + strconv.Itoa(c.names[name])
	}
	d := &definition{Definition: schema.Definition{Name: name, Key: at.Key}, at: at}
	d.Schema = func() *schema.Schema {
		if d.converted != nil {
			return d.converted
		}
		if d.running || c.depth > load.MaxRefDepth {
			d.err = at.Errorf("the schema %q is a loop of references, or leads through more than %d, which is the limit",
				at.Key, load.MaxRefDepth)
			return &schema.Schema{}
		}
		d.running = true
		c.depth++
		s, err := build()
		if err == nil {
			s, err = c.resolve(s)
		}
		c.depth--
		d.running = false
		d.err = err
		if err != nil {
			s = &schema.Schema{}
		}
		if err != nil && c.depth == 0 {
			c.warn(err)
		}
		d.converted = s
		return s
	}
	c.byPublic[&d.Definition] = d
	return &d.Definition
}

func (c *Converter) resolve(s *schema.Schema) (*schema.Schema, error) {
	resolved := s.Resolved()
	if s.Ref != nil {
		return resolved, c.byPublic[s.Ref].err
	}
	return resolved, nil
}

func (c *Converter) convertKey(key definitionKey) (*schema.Schema, error) {
	if key.base && listsSubtypes(key.node) {
		bare := *key.node
		bare.Children = slices.DeleteFunc(slices.Clone(bare.Children),
			func(n tree.Node) bool { return n.Key == "oneOf" || n.Key == "anyOf" })
		return c.convert(&bare, key.node)
	}
	impliesSubtypes := key.node.Get("discriminator") != nil && !listsSubtypes(key.node)
	if impliesSubtypes && !key.base && c.use != Reply {
		return c.subtypes(key.node), nil
	}
	return c.convert(key.node, key.node)
}

// convert converts one schema. owner is the named schema that it is, or is an allOf part of; nil inside a property.
func (c *Converter) convert(node, owner *tree.Node) (*schema.Schema, error) {
	if node.Is(tree.String) {
		return &schema.Schema{Type: typeNamed(node.Text)}, nil // "schema: string"
	}
	var parts []*schema.Schema
	if ref := load.Ref(node); ref != nil {
		target, err := c.document.Target(ref)
		if err != nil {
			return nil, err
		}
		asBase := owner != node && c.inherits(owner, target)
		reference := &schema.Schema{Ref: c.define(definitionKey{target, asBase})}
		if len(node.Children) == 1 {
			return reference, nil
		}
		parts = append(parts, reference)
	}
	for part := range node.Get("allOf").Items {
		s, err := c.convert(part, owner)
		if err != nil {
			return nil, err
		}
		parts = append(parts, s)
	}
	own := c.annotations(node)
	if load.Ref(node) == nil || c.strictRefs {
		c.keywords(own, node)
		parts = append(parts, c.unions(node)...)
	}

	merged, err := c.mergeAll(append(parts, own))
	if err == nil && merged.Ref == nil {
		c.finish(merged, node)
	}
	return merged, err
}

// merges reports whether converting node has to look into a schema that it refers to.
func (c *Converter) merges(node *tree.Node) bool {
	refs, constrains := c.countParts(node)
	return refs > 1 || refs == 1 && constrains
}

// countParts counts the references that node merges, and reports whether it has constraints besides them.
func (c *Converter) countParts(node *tree.Node) (refs int, constrains bool) {
	if load.Ref(node) != nil {
		refs++
		if !c.strictRefs {
			return refs, false
		}
	}
	for member := range node.Members {
		isUnion := member.Key == "oneOf" || member.Key == "anyOf"
		switch {
		case member.Key == "allOf", isUnion && len(member.Children) <= 2: // two may be one schema and null
			for part := range member.Items {
				if !isNull(part) {
					partRefs, partConstrains := c.countParts(part)
					refs += partRefs
					constrains = constrains || partConstrains
				}
			}
		case isConstraint(member.Key):
			constrains = true
		}
	}
	return refs, constrains
}

func isConstraint(keyword string) bool {
	switch keyword {
	case "type", "enum", "const", "default", "format", "pattern", "uniqueItems", "items", "prefixItems",
		"properties", "patternProperties", "required", "additionalProperties", "oneOf", "anyOf",
		"contentMediaType", "contentEncoding", intOrString:
		return true
	}
	return schema.BoundType(keyword) != ""
}
