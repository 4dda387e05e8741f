package parse_test

import (
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

func TestOnlyEnabledShowsOrHidesAnOperation(t *testing.T) {
	for _, c := range []struct{ root, path, operation, want string }{
		{"{}", "{}", "{enabled: false, title: A}", "t_other"},
		{"{}", "false", "{title: A}", "t_other"},
		{"false", "{}", "{title: A}", "t_other"},
		{"{enabled: false, instructions: Be brief.}", "{}", "{}", "t_other"},
		{"{}", "{$ref: '#/x-hidden'}", "{}", "t_other"},
		{"{}", "{$ref: '#/x-hiden'}", "{}", `error: the reference "#/x-hiden" leads nowhere`},
		{"{$ref: '#/x-hiden'}", "{}", "{}", `error: the reference "#/x-hiden" leads nowhere`},
		{"{}", "{}", "{$ref: '#/x-hiden'}", `error: the reference "#/x-hiden" leads nowhere`},
		{"false", "{enabled: true}", "{title: A}", "t_other t_read"},
		{"{}", "false", "{enabled: true}", "t_other t_read"},
		{"{}", "{}", "{enabled: maybe}", `x-mcp's enabled must be false or true, not "maybe"`},
	} {
		document := h.Document("x-hidden: {enabled: false}\nx-mcp: " + c.root + "\npaths:\n" +
			"  /a: {x-mcp: " + c.path + ", get: {operationId: read, x-mcp: " + c.operation + "}}\n" +
			"  /b: {get: {operationId: other, x-mcp: true}}")
		result, err := read(t, map[string]string{"api.yaml": document}, parse.Options{})
		if err != nil {
			h.Contains(t, err.Error(), c.want)
		} else if got := strings.Join(names(result), " "); got != c.want {
			t.Errorf("%+v leaves %s", c, got)
		}
	}
}
