// Package tool presents an operation to a model: its arguments, schemas and annotations.
package tool

import (
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// The server's own arguments. An operation that has one of these names keeps it, and the server's gets another underscore.
const (
	Fields       = "_fields"
	FieldsSchema = `{"type":"array","items":{"type":"string"},"description":"Reply paths to keep"}`
	Skip         = "_skip"
	SkipSchema   = `{"anyOf":[{"type":"string"},{"type":"integer"}]}` // a cut result explains it
	Save         = "_save"
	SaveSchema   = `{"type":"string","description":"A name for a new file that gets the whole reply"}`
)

// FieldsArgument returns the name of the argument that selects parts of the reply, or "".
func FieldsArgument(op *catalog.Operation) string {
	if op.NoJSON {
		return ""
	}
	return freeName(op, Fields)
}

// SkipArgument returns the name of the argument that continues a cut result, or "".
func SkipArgument(op *catalog.Operation) string {
	if !op.Reads() || op.Script != nil {
		return ""
	}
	return freeName(op, Skip)
}

// SaveArgument returns the name of the argument that writes the reply to a file.
// Every tool accepts it, but only one whose reply is not JSON lists it, on a server that has a folder for files.
func SaveArgument(op *catalog.Operation) string { return freeName(op, Save) }

// UncheckedArgument returns the name of the argument that sends values which the document forbids.
// Every tool accepts it and none lists it: the refusal that calls for it names it.
func UncheckedArgument(op *catalog.Operation) string { return freeName(op, "_unchecked") }

// WithoutOwn returns checked arguments less those that only choose what is shown of the reply.
func WithoutOwn(op *catalog.Operation, values rawjson.Object) rawjson.Object {
	return values.Without(FieldsArgument(op)).Without(SkipArgument(op)).Without(SaveArgument(op))
}

func freeName(op *catalog.Operation, name string) string {
	for slices.ContainsFunc(op.Arguments, func(a catalog.Argument) bool { return a.Name == name }) {
		name = "_" + name
	}
	return name
}

// Arguments returns what a model may pass: the operation's arguments that are
// not fixed, then the server's own, which have no location.
func Arguments(op *catalog.Operation) []*catalog.Argument {
	offered := make([]*catalog.Argument, 0, len(op.Arguments)+2)
	for i := range op.Arguments {
		if op.Arguments[i].Fixed == "" {
			offered = append(offered, &op.Arguments[i])
		}
	}
	offered = append(offered, listedMediaType(op)...)
	if name := FieldsArgument(op); name != "" {
		own := &catalog.Argument{Name: name, Schema: FieldsSchema}
		if op.Fields != nil {
			own.Schema = rawjson.ParseObject(FieldsSchema).With("default", rawjson.Strings(op.Fields)).String()
		}
		offered = append(offered, own)
	}
	if name := SkipArgument(op); name != "" {
		offered = append(offered, &catalog.Argument{Name: name, Schema: SkipSchema})
	}
	return offered
}

// Presenter writes the tools of one catalog.
type Presenter struct {
	Decoder *schema.Decoder
	// Offered reports whether a tool exists for this caller, and so may be pointed to.
	Offered func(name string) bool
	// Saves says that the server has a folder for files.
	Saves bool
	// MaxResult is the server's limit on results, or 0 for none.
	MaxResult int
}

// Suppliers returns the offered tools that supply an argument's value, best first.
func (p Presenter) Suppliers(a *catalog.Argument) []string {
	return slices.DeleteFunc(slices.Clone(a.Suppliers), func(name string) bool { return !p.Offered(name) })
}

// Output returns the schema of the result's envelope, or "" if the document does not describe the reply.
func Output(op *catalog.Operation) string {
	if op.Output == "" {
		return ""
	}
	return `{"type":"object","properties":{"status":{"type":"integer"},"data":` + op.Output +
		`,"untyped":{"description":"A reply that does not fit data"},"headers":{"type":"object"},"next":{"type":"object"},` +
		`"held":{"type":"string"},"note":{"type":"string"}},"required":["status"]}`
}

// Definition returns the operation as an MCP tool.
func (p Presenter) Definition(op *catalog.Operation) *mcp.Tool {
	input, _ := p.Input(op)
	destructive := op.Destructive()
	openWorld := true
	definition := &mcp.Tool{
		Name: op.Name, Title: op.Title, Description: op.Description, InputSchema: json.RawMessage(input),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: op.Effect == catalog.Read, DestructiveHint: &destructive,
			IdempotentHint: op.Idempotent(), OpenWorldHint: &openWorld,
		},
	}
	if output := Output(op); output != "" {
		definition.OutputSchema = json.RawMessage(output)
	}
	return definition
}
