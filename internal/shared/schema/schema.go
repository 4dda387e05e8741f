// Package schema holds the small dialect of JSON Schema that tools use, and
// writes it out within what clients accept.
package schema

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Type is a JSON Schema type. The empty one admits any value.
type Type string

// The types.
const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	Array   Type = "array"
	Object  Type = "object"
	Null    Type = "null"
)

// TypeOf returns the narrowest type of a JSON value, which must be valid and have no space before it. 7.0 is an Integer.
func TypeOf(value string) Type {
	switch value[0] {
	case '"':
		return String
	case '{':
		return Object
	case '[':
		return Array
	case 't', 'f':
		return Boolean
	case 'n':
		return Null
	}
	if _, whole := rawjson.Integer(value); whole {
		return Integer
	}
	return Number
}

// Admits reports whether a JSON value is of type t. A Number admits integers too.
func (t Type) Admits(value string) bool {
	if t == "" {
		return true
	}
	actual := TypeOf(value)
	return actual == t || actual == Integer && t == Number
}

// Schema is one node of a graph that may share nodes, and may have cycles through Ref.
// Values and bounds are JSON text, so that numbers keep their digits.
type Schema struct {
	// Ref stands for every other field but Description, Nullable and XML.
	Ref *Definition

	Type        Type
	Nullable    bool
	Quotable    bool // an integer that may be too large for a host, and so may be given as a string of digits
	Description string
	Enum        []string
	Examples    []string // the known values of an enum that takes others too
	Default     string
	Format      string
	Pattern     string
	Bounds      []Bound
	UniqueItems bool
	Items       *Schema
	Properties  []Property
	Required    []string
	Additional  *Schema // of the members that Properties does not name
	Closed      bool    // it takes no such members
	AnyOf       []*Schema

	// These are never shown to a model.
	XML       *XML
	Exclusive bool      // the union was a oneOf
	Binary    bool      // the bytes of a file
	Wide      bool      // the document allows the integer 64 bits
	Annotated bool      // its members may have annotations, as in OData
	Omitted   []Omitted // properties that belong to the other direction
}

// IntegerPattern is the Pattern of a string that holds an integer. The integer itself is taken in its place.
const IntegerPattern = `^-?[0-9]+$`

// Omitted is a property that is read-only in a request, or write-only in a reply.
type Omitted struct {
	Name   string
	Schema func() *Schema // converts it, which is seldom needed
}

// Omits reports whether a property belongs to the other direction.
func (s *Schema) Omits(name string) bool {
	return slices.ContainsFunc(s.Omitted, func(o Omitted) bool { return o.Name == name })
}

// Property is a named member of an object.
type Property struct {
	Name   string
	Schema *Schema
	// Settings numbers the property's x-mcp from 1, if it has one. It is known only while the document is read.
	Settings int
}

// Bound is a keyword that limits a number, a length or a count.
type Bound struct {
	Keyword string
	Value   string
}

// BoundType returns the type of the values that a keyword bounds, or "" if it is no bound.
func BoundType(keyword string) Type {
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return Number
	case "minLength", "maxLength":
		return String
	case "minItems", "maxItems":
		return Array
	case "minProperties", "maxProperties":
		return Object
	}
	return ""
}

// XML says how a value is written in an XML body.
type XML struct {
	catalog.XMLName
	Attribute bool // it is an attribute of its parent
	Wrapped   bool // a list has an element around its items
	Text      bool // it is the text of its parent
	CDATA     bool // it is a CDATA section in its parent
	NoNode    bool // its members stand directly in its parent
}

// Definition is a named schema that is loaded when first needed. Its Schema is never itself a Ref.
type Definition struct {
	Name   string
	Key    string // under which the document has it; known only while that is read
	Schema func() *Schema
}

// Resolved returns the schema that s stands for. A nil schema admits anything.
func (s *Schema) Resolved() *Schema {
	if s == nil {
		return &Schema{}
	}
	if s.Ref == nil {
		return s
	}
	target := s.Ref.Schema()
	if s.Description == "" && !s.Nullable && s.XML == nil {
		return target
	}
	merged := *target
	merged.Nullable = merged.Nullable || s.Nullable
	if s.Description != "" {
		merged.Description = s.Description
	}
	if s.XML != nil {
		merged.XML = s.XML
	}
	return &merged
}

// Property returns the schema of a declared property, or nil.
func (s *Schema) Property(name string) *Schema {
	for _, property := range s.Properties {
		if property.Name == name {
			return property.Schema
		}
	}
	return nil
}

// Alternatives returns s, and then every branch of its unions and of theirs. Each is resolved, and comes once.
func (s *Schema) Alternatives() []*Schema {
	all := []*Schema{s.Resolved()}
	followed := map[*Definition]bool{}
	for i := 0; i < len(all); i++ {
		for _, branch := range all[i].AnyOf {
			if branch.Ref != nil {
				if followed[branch.Ref] {
					continue
				}
				followed[branch.Ref] = true
			}
			all = append(all, branch.Resolved())
		}
	}
	return all
}

// Types returns the types that s admits besides null, or nil if it admits any.
func (s *Schema) Types() []Type {
	var types []Type
	for i, alternative := range s.Alternatives() {
		switch {
		case alternative.untyped():
			return nil
		case alternative.Type != "" && i == 0:
			return []Type{alternative.Type}
		case alternative.Type != "" && !slices.Contains(types, alternative.Type):
			types = append(types, alternative.Type)
		}
	}
	return types
}

// AdmitsNull reports whether null is a value of s.
func (s *Schema) AdmitsNull() bool {
	s = s.Resolved()
	if s.Nullable || s.Type != "" {
		return s.Nullable || s.Type == Null
	}
	return slices.ContainsFunc(s.Alternatives(), func(a *Schema) bool {
		enumAdmits := a.Enum == nil || slices.Contains(a.Enum, "null")
		saysSo := a.Nullable || a.Type == Null
		return saysSo || a.untyped() && enumAdmits
	})
}

// untyped reports whether s has neither a type nor a union.
func (s *Schema) untyped() bool { return s.Type == "" && s.AnyOf == nil }

// Member returns the schema of a property, looking through unions and arrays, or nil.
func (s *Schema) Member(name string) *Schema {
	const deepestList = 4
	var found []*Schema
	level := []*Schema{s}
	for range deepestList {
		var items []*Schema
		for _, outer := range level {
			for _, alternative := range outer.Alternatives() {
				if member := alternative.Property(name); member != nil && !slices.Contains(found, member) {
					found = append(found, member)
				}
				if alternative.Items != nil && !slices.Contains(items, alternative.Items) {
					items = append(items, alternative.Items)
				}
			}
		}
		level = items
	}
	switch len(found) {
	case 0:
		return nil
	case 1:
		return found[0]
	}
	return &Schema{AnyOf: found}
}
