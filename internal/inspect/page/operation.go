package page

import (
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// longestProse is how much of an operation's own description the page shows, in bytes.
const longestProse = 8000

type operationData struct {
	Method      string          `json:"method"`
	Path        string          `json:"path"`
	ID          string          `json:"id"`
	Tags        string          `json:"tags"`
	Position    string          `json:"position"`
	Summary     string          `json:"summary"`
	Description string          `json:"description"`
	MediaType   string          `json:"mediaType"`
	Parameters  []parameterData `json:"parameters"`
	Target      string          `json:"target"`
	HasSettings bool            `json:"hasSettings,omitempty"`
}

// parameterData is a parameter or a field of the body. The value of a fixed one is left out, as it may be a secret.
type parameterData struct {
	Name string           `json:"name"`
	In   catalog.Location `json:"in"`
	Use  string           `json:"use"`
}

func newOperation(t *parse.Tool) operationData {
	origin := t.Origin()
	operation := operationData{
		Method:      t.Method,
		Path:        wording.Line(strings.TrimPrefix(t.Label, t.Method)),
		ID:          wording.Line(t.ID),
		Tags:        wording.Line(strings.Join(origin.Tags, ", ")),
		Position:    wording.Line(t.Position().String()),
		Summary:     wording.Line(origin.Summary),
		Description: inspect.VisibleLines(wording.Shorten(strings.TrimSpace(origin.Description), longestProse)),
		Parameters:  []parameterData{},
		Target:      inspect.Target(t),
		HasSettings: origin.HasSettings,
	}
	if t.Script != nil {
		operation.Description = inspect.VisibleLines(t.Script.Source)
	}
	if t.Body != nil {
		operation.MediaType = wording.Line(t.Body.MediaType)
	}
	for _, a := range t.Arguments {
		parameter := parameterData{Name: wording.Line(a.WireName()), In: a.In, Use: inspect.Use(t.Operation, &a)}
		operation.Parameters = append(operation.Parameters, parameter)
	}
	return operation
}
