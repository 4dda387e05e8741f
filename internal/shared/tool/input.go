package tool

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Input returns the portable input schema for a list of tools, and the paths whose structure it leaves out.
// It is within schema.PreferredBytes if that costs only descriptions, and otherwise within schema.MaxBytes.
func (p Presenter) Input(op *catalog.Operation) (text string, pruned []string) {
	in := p.inputOf(op)
	text, pruned = in.write(p.Decoder.Fit(in.schemas, in.linked, schema.MaxBytes-in.wrapping))
	if len(text) <= schema.PreferredBytes || schema.StructureBytes(text) > schema.PreferredBytes {
		return text, pruned
	}
	if shed, fits := p.Decoder.ShedDescriptions(in.schemas, schema.PreferredBytes-in.wrapping); fits {
		return in.write(shed)
	}
	return text, pruned
}

// InputInResult is like Input, for a result that has otherBytes besides. It keeps all the descriptions that there is room for.
func (p Presenter) InputInResult(op *catalog.Operation, otherBytes int) (text string, pruned []string) {
	in := p.inputOf(op)
	return in.write(p.Decoder.Fit(in.schemas, in.linked, p.RoomInResult(otherBytes)-in.wrapping))
}

// RoomInResult returns the bytes that a schema may take in a result that has otherBytes besides.
// However small the limit on results, it leaves room for a schema that is of use.
func (p Presenter) RoomInResult(otherBytes int) int {
	if p.MaxResult == 0 {
		return schema.MaxBytes
	}
	return min(max(p.MaxResult-otherBytes, schema.PreferredBytes), schema.MaxBytes)
}

// input is an operation's input schema before it is fitted to a size.
type input struct {
	arguments []*catalog.Argument
	schemas   []string // of each argument
	required  []string
	linked    bool // some of schemas have references
	wrapping  int  // the bytes of the whole, less those of schemas
}

func (p Presenter) inputOf(op *catalog.Operation) input {
	in := input{arguments: Arguments(op), wrapping: len(`{"type":"object","properties":{},"required":[]}`)}
	if p.Saves && op.NoJSON && op.Accept != "" {
		in.arguments = append(in.arguments, &catalog.Argument{Name: SaveArgument(op), Schema: SaveSchema})
	}
	in.schemas = make([]string, len(in.arguments))
	for i, argument := range in.arguments {
		in.schemas[i] = argument.Schema
		in.wrapping += len(argument.Name) + len(`"":,`)
		if op.Needs(argument) {
			in.required = append(in.required, argument.Name)
			in.wrapping += len(argument.Name) + len(`"",`)
		}
		if suppliers := p.Suppliers(argument); len(suppliers) > 0 && argument.Required {
			s := p.Decoder.Decode(argument.Schema)
			s.Description = wording.Then(s.Resolved().Description, "From "+suppliers[0]+".")
			in.schemas[i] = schema.Link(s, func(*schema.Definition) {})
		}
	}
	in.linked = slices.ContainsFunc(in.arguments, func(a *catalog.Argument) bool { return a.Linked })
	return in
}

// write returns the whole schema, given that of each argument, and the paths whose structure is left out.
func (in input) write(schemas []schema.Fitted) (text string, pruned []string) {
	properties := make(rawjson.Object, len(schemas))
	for i, fitted := range schemas {
		properties[i] = rawjson.Member{Key: in.arguments[i].Name, Value: fitted.Text}
		pruned = append(pruned, fitted.OpenedBelow(in.arguments[i].Name)...)
	}
	return objectSchema(properties, in.required), pruned
}
