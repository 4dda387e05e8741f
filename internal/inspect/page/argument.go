package page

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

type argumentData struct {
	Name string `json:"name"`
	// Key names the argument in x-mcp's arguments. It is empty if the argument cannot be hidden.
	Key        string `json:"key,omitempty"`
	Required   bool   `json:"required,omitempty"`
	HasDefault bool   `json:"hasDefault,omitempty"`
	// Schema is JSON text, as it is listed beside all the other arguments.
	Schema string `json:"schema"`
	// WholeSchema is the schema that is listed when there is room for it, if that is another.
	WholeSchema string `json:"wholeSchema,omitempty"`
	// Suppliers are the tools that Schema may say the value comes from, best first. UnsuppliedSchema is for when none is kept.
	Suppliers        []string `json:"suppliers,omitempty"`
	UnsuppliedSchema string   `json:"unsuppliedSchema,omitempty"`
}

func newArguments(presenter tool.Presenter, t inspect.Tool) []argumentData {
	op := t.Parsed.Operation
	listed := properties(string(t.InputSchema))
	arguments := []argumentData{}
	for _, a := range tool.Arguments(op) {
		if a.In == "" {
			continue
		}
		argument := argumentData{Name: a.Name, Required: op.Needs(a), HasDefault: a.Default != "", Schema: listed[a.Name]}
		if a.Required && len(a.Suppliers) > 0 {
			unsupplied := *a
			unsupplied.Suppliers = nil
			argument.Suppliers = a.Suppliers
			argument.UnsuppliedSchema = wholeSchema(presenter, op, unsupplied)
		}
		mustBeSent := a.Required || slices.ContainsFunc(a.Members, catalog.Member.IsAlwaysSent)
		if !mustBeSent && op.Script == nil {
			argument.Key = t.Parsed.ArgumentKey(a)
		}
		if whole := wholeSchema(presenter, op, *a); whole != argument.Schema {
			argument.WholeSchema = whole
		}
		arguments = append(arguments, argument)
	}
	return arguments
}

// wholeSchema returns the schema that one of op's arguments has when it needs to leave no room for the others.
func wholeSchema(presenter tool.Presenter, op *catalog.Operation, a catalog.Argument) string {
	alone := *op
	alone.Arguments = []catalog.Argument{a}
	input, _ := presenter.InputInResult(&alone, 0)
	return properties(input)[a.Name]
}

// properties returns the text of each argument's schema, by name.
func properties(input string) map[string]string {
	byName := map[string]string{}
	for _, member := range rawjson.ParseObject(rawjson.ParseObject(input).Get("properties")) {
		byName[member.Key] = member.Value
	}
	return byName
}
