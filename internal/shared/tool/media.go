package tool

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// StepsSchema is the schema of a JSON Patch.
const StepsSchema = `{"type":"array","items":{"type":"object","properties":` +
	`{"op":{"type":"string"},"path":{"type":"string"},"from":{"type":"string"},"value":{}},"required":["op","path"]}}`

// MediaTypeArgument returns the name of the argument that picks the media type of the body.
// Every tool accepts it, but Arguments lists it only where a model is likely to need it.
func MediaTypeArgument(op *catalog.Operation) string { return freeName(op, "_media_type") }

// StepsArgument returns the name of the argument that takes a JSON Patch: the one that is the whole body.
// If the body's fields are the arguments, it is a further name that is accepted for a JSON Patch only, and never listed.
func StepsArgument(op *catalog.Operation) string {
	if i := slices.IndexFunc(op.Arguments, func(a catalog.Argument) bool { return a.In == catalog.WholeBody }); i >= 0 {
		return op.Arguments[i].Name
	}
	return freeName(op, "body")
}

// MediaTypes returns the values that MediaTypeArgument takes, with the usual one first. It is nil if there is no body.
func MediaTypes(op *catalog.Operation) []string {
	types := documentedMediaTypes(op)
	for _, patch := range []string{catalog.MergePatch, catalog.JSONPatch, catalog.StrategicMergePatch} {
		if op.TakesAnyPatch() && !slices.Contains(types, patch) {
			types = append(types, patch)
		}
	}
	return types
}

// MediaTypeAdvice returns the sentence for a model whose call the API refused with 415, or "" if it has no other choice.
func MediaTypeAdvice(op *catalog.Operation) string {
	types := MediaTypes(op)
	if len(types) < 2 {
		return ""
	}
	return "To send the body in another media type, pass " + MediaTypeArgument(op) + ": one of " + strings.Join(types, ", ") + "."
}

func documentedMediaTypes(op *catalog.Operation) []string {
	if op.Body == nil {
		return nil
	}
	var types []string
	if op.Body.MediaType != "" {
		types = append(types, catalog.BareMediaType(op.Body.MediaType))
	}
	for _, alternative := range op.Body.Alternatives {
		types = append(types, catalog.BareMediaType(alternative.MediaType))
	}
	return types
}

// listedMediaType returns the argument if the choice changes what a body means, and the body itself does not show it:
// between kinds of text, and between ways to merge an object.
func listedMediaType(op *catalog.Operation) []*catalog.Argument {
	changesMeaning := func(alternative catalog.Body) bool {
		return alternative.When == "" && (alternative.Format == catalog.Text || catalog.IsMergePatch(alternative.MediaType))
	}
	if op.Body == nil || !slices.ContainsFunc(op.Body.Alternatives, changesMeaning) {
		return nil
	}
	return []*catalog.Argument{{
		Name:   MediaTypeArgument(op),
		Schema: `{"type":"string","enum":` + rawjson.Strings(documentedMediaTypes(op)) + `}`,
	}}
}
