package tool_test

import (
	"slices"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestWhereTheMediaTypeIsListedAndAdvised(t *testing.T) {
	const advice = "To send the body in another media type, pass _media_type: one of "
	body := func(usual string, others ...string) *catalog.Body {
		b := &catalog.Body{Format: catalog.FormatOf(usual), MediaType: usual}
		for _, other := range others {
			b.Alternatives = append(b.Alternatives, catalog.Body{Format: catalog.FormatOf(other), MediaType: other})
		}
		return b
	}
	patches := catalog.MergePatch + ", " + catalog.JSONPatch + ", " + catalog.StrategicMergePatch + "."
	for _, c := range []struct {
		method string
		body   *catalog.Body
		listed bool
		advice string
	}{
		{"PATCH", nil, false, ""},
		{"POST", body("application/json"), false, ""},
		{"POST", body("application/json", "application/xml"), false, advice + "application/json, application/xml."},
		{"POST", body("text/plain", "text/csv"), true, advice + "text/plain, text/csv."},
		{"PATCH", body("application/json"), false, advice + "application/json, " + patches},
		{"PATCH", body("application/json", catalog.MergePatch), true, advice + "application/json, " + patches},
		{"PATCH", body("image/png"), false, ""},
	} {
		op := &catalog.Operation{Method: c.method, Body: c.body}
		listed := slices.ContainsFunc(tool.Arguments(op), func(a *catalog.Argument) bool { return a.Name == "_media_type" })
		if got := tool.MediaTypeAdvice(op); listed != c.listed || got != c.advice {
			t.Errorf("%s %+v: listed is %t, and the advice %q", c.method, c.body, listed, got)
		}
	}
}
