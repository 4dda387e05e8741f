package argument

import (
	"cmp"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// takesSteps reports whether the JSON Patch among offered is a real one, beside a body of the schema s.
// Some documents list the type beside plain JSON on every operation, with the same schema.
func (f *Flattener) takesSteps(offered []spec.Media, jsonPatch spec.Media, s *schema.Schema) bool {
	besideMergePatch := slices.ContainsFunc(offered, func(m spec.Media) bool { return catalog.IsMergePatch(m.Type) })
	return besideMergePatch || s.Type == schema.Object && f.schemaOf(jsonPatch).Type == schema.Array
}

// offerSteps tells the model that it may give a JSON Patch, if the operation takes one.
// It does not if a field is fixed or hidden: the steps could change that field, so the server refuses them.
func offerSteps(body *catalog.Body, drafts []*draft) {
	fixesField := slices.ContainsFunc(drafts, func(d *draft) bool { return d.GuardsBody() })
	if body.For(catalog.IsList) == nil || fixesField {
		return
	}
	i := slices.IndexFunc(drafts, func(d *draft) bool { return d.In == catalog.WholeBody })
	if i < 0 {
		var named catalog.Operation // the argument's name depends on those that are taken
		for _, d := range drafts {
			named.Arguments = append(named.Arguments, d.Argument)
		}
		body.Rule = wording.Then(body.Rule, "For a JSON Patch, give its steps as "+tool.StepsArgument(&named)+" in place of the fields.")
		return
	}
	object := *drafts[i].schema.Resolved()
	if object.Type == schema.Array {
		return
	}
	either := &schema.Schema{Description: object.Description}
	object.Description = ""
	steps := schema.NewDecoder(nil).Decode(tool.StepsSchema)
	steps.Description = "JSON Patch"
	either.AnyOf = []*schema.Schema{&object, steps}
	drafts[i].schema = either
}

// usualMediaType returns the media type of a call that names none, and gives neither a file nor a list.
func usualMediaType(body *catalog.Body) string {
	return cmp.Or(body.For(catalog.HasNoFile), body).MediaType
}

func isMergePatch(body *catalog.Body) bool { return catalog.IsMergePatch(usualMediaType(body)) }

// patchRule says what a merge patch of the schema s does that a model would not expect. For any other body it is "".
func patchRule(body *catalog.Body, s *schema.Schema) string {
	const nulls = "Null removes a field."
	switch {
	case !isMergePatch(body):
		return ""
	case !mayHoldList(s, map[*schema.Definition]bool{}):
		return nulls
	case catalog.BareMediaType(usualMediaType(body)) == catalog.StrategicMergePatch:
		return "Lists with a merge key, such as name, are merged by it; other lists are replaced whole. " + nulls
	}
	return "Lists are replaced whole, so give every item to keep. " + nulls
}

// mayHoldList reports whether a value of s may be a list, or have one at any depth.
func mayHoldList(s *schema.Schema, visited map[*schema.Definition]bool) bool {
	if s.Ref != nil {
		if visited[s.Ref] {
			return false
		}
		visited[s.Ref] = true
	}
	s = s.Resolved()
	nested := slices.Clone(s.AnyOf)
	for _, property := range s.Properties {
		nested = append(nested, property.Schema)
	}
	if s.Additional != nil {
		nested = append(nested, s.Additional)
	}
	undescribed := len(nested) == 0 && (s.Type == "" || s.Type == schema.Object)
	return s.Type == schema.Array || undescribed ||
		slices.ContainsFunc(nested, func(inner *schema.Schema) bool { return mayHoldList(inner, visited) })
}
