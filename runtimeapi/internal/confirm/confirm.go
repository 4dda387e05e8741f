// Package confirm asks a person before an irreversible call, and checks that an answer is to that very question.
package confirm

import (
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// formKey names both the request for input and the one box of its form.
const formKey = "confirm"

// form has a box to tick, because a host that runs with full access accepts an empty form by itself.
// The box is not required: the SDK would turn an answer that lacks it into a protocol error.
const form = `{"type":"object","properties":{"confirm":{"type":"boolean","title":"Yes, go ahead"}}}`

// howToAllow is for the operator of a host that runs with no person at it.
const howToAllow = "Where no person is present to answer, the operator can allow such calls with --confirm off"

// Pending is a question that has to be answered before a call can go on. It travels as the call's error.
type Pending struct {
	// Message is what the person reads.
	Message string
	// State comes back with the answer.
	State string
}

func (p *Pending) Error() string { return "the user has to confirm this call first" }

// Result returns the tool's result that makes a client put the question.
func (p *Pending) Result() *mcp.CallToolResult {
	question := &mcp.ElicitParams{Mode: "form", Message: p.Message, RequestedSchema: json.RawMessage(form)}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{formKey: question}, RequestState: p.State}
}

// Answer returns a copy of request that carries the person's answer, as a client would send it.
func (p *Pending) Answer(request *mcp.CallToolRequest, approved bool) *mcp.CallToolRequest {
	answer := &mcp.ElicitResult{Action: "decline"}
	if approved {
		answer = &mcp.ElicitResult{Action: "accept", Content: map[string]any{formKey: true}}
	}
	parameters := *request.Params
	parameters.InputResponses = mcp.InputResponseMap{formKey: answer}
	parameters.RequestState = p.State
	answered := *request
	answered.Params = &parameters
	return &answered
}

// CanAsk reports whether the client can show a form.
func CanAsk(request *mcp.CallToolRequest) bool {
	client := request.ClientCapabilities()
	if client == nil || client.Elicitation == nil {
		return false
	}
	// A client that names no mode of elicitation has forms.
	return client.Elicitation.Form != nil || client.Elicitation.URL == nil
}

// Answered reports whether the request claims to carry an answer.
func Answered(request *mcp.CallToolRequest) bool {
	return request.Params.InputResponses[formKey] != nil
}

// readAnswer returns nil if the person has approved, and otherwise an error that says what they did.
func readAnswer(request *mcp.CallToolRequest) error {
	answer, isForm := request.Params.InputResponses[formKey].(*mcp.ElicitResult)
	switch {
	case !isForm, answer.Action == "cancel":
		return errors.New("this call needs the user's confirmation, and nobody answered: " +
			"the question was dismissed, or the host had nobody to ask. Tell the user. " + howToAllow)
	case answer.Action != "accept":
		return errors.New("the user declined this call, or the host did so because it had nobody to ask. " +
			"Do not try it again unless they ask. " + howToAllow)
	case answer.Content[formKey] != true:
		return errors.New("the form came back with its box not ticked, so the user has not confirmed this call. " +
			"Tell the user. " + howToAllow)
	}
	return nil
}
