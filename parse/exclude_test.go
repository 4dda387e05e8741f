package parse_test

import (
	"fmt"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

func TestASavedScriptCannotSendAnExcludedOperation(t *testing.T) {
	files := map[string]string{"api.yaml": h.Document(`x-mcp:
  tools:
    - {name: tidy, description: Tidy up., effect: irreversible, script: 'await call("clearPets")'}
paths:
  /pets: {get: {operationId: listPets}, delete: {operationId: clearPets}}`)}
	for name, c := range map[string]struct {
		options         parse.Options
		tools, unlisted string
		warning         string
	}{
		"its operation is excluded": {
			options: parse.Options{Exclude: []string{"delete"}},
			tools:   "t_list_pets",
			warning: "which --exclude leaves out; t_tidy is left out too",
		},
		"it is excluded too":         {options: parse.Options{Exclude: []string{"delete", "tidy"}}, tools: "t_list_pets"},
		"another operation excluded": {options: parse.Options{Exclude: []string{"get"}}, tools: "t_clear_pets t_tidy"},
		"it alone is included":       {options: parse.Options{Include: []string{"tidy"}}, tools: "t_tidy", unlisted: "t_clear_pets"},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := read(t, files, c.options)
			h.Must(t, err)
			if tools := strings.Join(names(result), " "); tools != c.tools {
				t.Errorf("the tools are %q, want %q", tools, c.tools)
			}
			var unlisted []string
			for _, op := range result.Catalog.Unlisted {
				unlisted = append(unlisted, op.Name)
			}
			if got := strings.Join(unlisted, " "); got != c.unlisted {
				t.Errorf("the operations for scripts alone are %q, want %q", got, c.unlisted)
			}
			if c.warning != "" {
				h.Contains(t, fmt.Sprint(result.Warnings), c.warning)
			} else if len(result.Warnings) > 0 {
				t.Errorf("got the warnings %v, want none", result.Warnings)
			}
		})
	}
}
