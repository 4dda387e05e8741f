package tests

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// answerWith ticks the form's box if it accepts.
func answerWith(action string) *mcp.ElicitResult {
	if action != "accept" {
		return &mcp.ElicitResult{Action: action}
	}
	return &mcp.ElicitResult{Action: action, Content: map[string]any{"confirm": true}}
}

func answering(action string, asked *string) mcp.ClientOptions {
	return mcp.ClientOptions{ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		*asked = request.Params.Message
		return answerWith(action), nil
	}}
}

func TestConfirmation(t *testing.T) {
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		for action, sent := range map[string]int{"accept": 1, "decline": 0, "cancel": 0} {
			t.Run(revision+" "+action, func(t *testing.T) {
				var asked string
				rig := h.Start(t, h.Setup{
					Document: h.Operation("DELETE /x/{id}", "summary: Delete an x"),
					Client:   answering(action, &asked),
					Revision: revision,
				})
				if answer := rig.Call(t, "t_op", `{"id":"a\u202eb"}`); len(rig.API.Requests()) != sent || answer.IsError != (sent == 0) {
					t.Errorf("%d requests, and %s", len(rig.API.Requests()), answer.Text)
				}
				h.Contains(t, asked, "Delete an x", "DELETE "+rig.API.URL+"/x/a%E2%80%AEb", `id: "a\u202eb"`)
			})
		}
	}
}

func TestAnApprovalBindsToItsCall(t *testing.T) {
	api := h.NewAPI(t, nil)
	replica := func(key string) *h.Rig {
		client := answering("accept", new(string))
		client.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
		return h.Start(t, h.Setup{
			Document: h.Operation("DELETE /x/{id}", ""),
			Client:   client,
			Options:  runtimeapi.Options{BaseURL: api.URL, StateKey: key},
		})
	}
	first := replica("a key that replicas share")
	second := replica("a key that replicas share")
	stranger := replica("")
	state := first.Call(t, "t_op", `{"id":1}`).RequestState
	for i, c := range []struct {
		at               *h.Rig
		arguments, state string
		sent             int
	}{
		{first, `{"id":2}`, state, 0},
		{first, `{"id":1}`, state + "0", 0},
		{first, `{"id":1}`, "", 0},
		{stranger, `{"id":1}`, state, 0},
		{second, `{ "id": 1 }`, state, 1},
		{second, `{"id":1}`, state, 1},
	} {
		_, err := c.at.CallTool(t.Context(), &mcp.CallToolParams{
			Name:           "t_op",
			Arguments:      json.RawMessage(c.arguments),
			RequestState:   c.state,
			InputResponses: mcp.InputResponseMap{"confirm": answerWith("accept")},
		})
		if forged := c.sent == 0; len(api.Requests()) != c.sent || forged != (err != nil) {
			t.Fatalf("after try %d (%v) the API has %d requests, want %d", i, err, len(api.Requests()), c.sent)
		}
	}
}
