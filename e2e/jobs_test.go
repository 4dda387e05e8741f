//go:build e2e

package e2e

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
)

// job is a whole piece of work that one call must do, and the most that it may cost.
type job struct {
	tool      string
	arguments client.Object
	// mostBytes bounds the result as it travels, with both its text and its structured content.
	mostBytes int
	questions int
}

// jobResult is the structured content of a job's result.
type jobResult[Data any] struct {
	Data  Data
	Sent  map[string]int
	Saved struct{ Size int }

	// Each of these would cost the model a further call.
	Next client.Object
	Held string
}

// doJob makes the job's call, accepts any question, and fails the test if the call has not finished the job within its costs.
func doJob[Data any](t *testing.T, c *client.TypeScript, j job) (outcome jobResult[Data]) {
	t.Helper()
	client.Tools(t, c) // so that the client checks the result against its schema
	c.Answer = "accept"
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: j.tool, Arguments: j.arguments})
	if err != nil {
		t.Fatal(err)
	}
	text := client.Text(result)
	if result.IsError {
		t.Fatalf("%s failed: %s", j.tool, text)
	}
	if err := json.Unmarshal(toJSON(t, result.StructuredContent), &outcome); err != nil {
		t.Fatalf("%s gave %s: %v", j.tool, text, err)
	}

	size := len(toJSON(t, result))
	t.Logf("1 call, %d bytes (%d of text), %d questions: %.300s", size, len(text), len(c.Questions), text)
	if outcome.Next != nil || outcome.Held != "" {
		t.Error("the result is not whole, so the job takes another call")
	}
	if size > j.mostBytes {
		t.Errorf("the result has %d bytes, want at most %d", size, j.mostBytes)
	}
	if len(c.Questions) != j.questions {
		t.Errorf("the person was asked %q, want %d questions", c.Questions, j.questions)
	}
	return outcome
}

func toJSON(t *testing.T, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}
