package arguments

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// bodyKind is what a call's media type changes about the check of its body.
type bodyKind struct {
	mergePatch bool // null removes a field, so it is sent wherever it stands; a field that is left out stays
	steps      bool // the body is a JSON Patch in place of what the tool's schema describes
}

// readBodyKind finds the call's media type, and reports one that the operation does not take.
// If the unlisted argument for a JSON Patch is given to no purpose, it reports that and removes it from values.
func (c *Checker) readBodyKind(w *walker, values []gjson.Result) bodyKind {
	whole, _ := readBack(values[c.steps])
	body := c.op.Body
	switch named := values[c.mediaType]; {
	case named.Type == gjson.String:
		if body = c.op.BodyIn(named.Str); body == nil {
			c.refuseMediaType(w, c.mediaTypeChoices(named))
		}
	case body != nil && whole.IsArray():
		body = cmp.Or(body.For(catalog.IsList), body)
	case body != nil:
		body = cmp.Or(body.For(catalog.HasNoFile), body)
	}

	var kind bodyKind
	if body != nil {
		kind.mergePatch = catalog.IsMergePatch(body.MediaType)
		// Some documents list JSON Patch beside JSON for every method, with a schema that is no patch.
		patches := c.op.TakesAnyPatch() || body.When == catalog.IsList
		kind.steps = patches && body != c.op.Body && catalog.IsJSONPatch(body.MediaType)
	}
	if kind.steps && !values[c.steps].Exists() {
		c.refuseMediaType(w, "is JSON Patch, so give its list of steps as "+c.accepted[c.steps].Name)
	}
	unlisted := c.steps >= len(c.root.Properties)
	if unlisted && !kind.steps && values[c.steps].Exists() {
		c.unknown(w, c.accepted[c.steps].Name)
		values[c.steps] = gjson.Result{}
	}
	return kind
}

// takesAnnotation reports whether name annotates the whole body, or a field that a call may give.
func (c *Checker) takesAnnotation(name string) bool {
	field, ok := c.op.Body.Annotated(name)
	if !ok {
		return false
	}
	named := func(a catalog.Argument, key string) bool {
		return a.In == catalog.Field && strings.EqualFold(a.WireName(), key)
	}
	isFixed := slices.ContainsFunc(c.op.Arguments, func(a catalog.Argument) bool {
		return a.GuardsBody() && (named(a, name) || named(a, field))
	})
	isDeclared := field == "" || slices.ContainsFunc(c.accepted, func(a accepted) bool { return named(*a.Argument, field) })
	return isDeclared && !isFixed
}

// annotation appends an annotation, which may have any value, to those before it.
func (w *walker) annotation(before rawjson.Object, name string, value gjson.Result) rawjson.Object {
	const mostAnnotations = 100
	w.enter(pathStep{key: name})
	defer w.leave()
	if len(before) >= mostAnnotations {
		w.fail(wrongValue, func() string { return "is beyond the limit of " + strconv.Itoa(mostAnnotations) + " annotations" })
		return before
	}
	w.out = w.out[:0]
	w.value(nil, value)
	return before.With(name, string(w.out))
}

func (c *Checker) mediaTypeChoices(named gjson.Result) string {
	types := tool.MediaTypes(c.op)
	if types == nil {
		return "cannot be chosen for this operation; leave it out"
	}
	return "must be one of " + strings.Join(types, ", ") + ", not " + excerpt(named.Raw)
}

func (c *Checker) refuseMediaType(w *walker, reason string) {
	w.enter(pathStep{key: c.accepted[c.mediaType].Name})
	w.fail(wrongValue, func() string { return reason })
	w.leave()
}
