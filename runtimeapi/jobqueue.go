package runtimeapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/setting"
)

// The limits on what travels with a question.
const (
	mostQueued        = 1000
	mostQueuedBytes   = 1 << 20
	longestStateValue = 64 << 10
)

// queuedCall is an irreversible call that waits for the script's end and the person's approval.
type queuedCall struct {
	Tool      string `json:"tool"`
	Arguments string `json:"arguments"`
}

// plan checks a change that is not sent now, and queues it if it is irreversible.
func (j *job) plan(ctx context.Context, call namedCall) error {
	described, err := j.view.server.preview(ctx, call)
	if err == nil {
		err = j.checkRoomFor(call)
	}
	if err != nil {
		j.Account.Failed.Add(call.op.Name, call.summary())
		return err
	}
	j.planned = append(j.planned, described)
	j.plannedBytes += len(call.arguments)
	if call.op.Effect == Irreversible {
		j.Queue = append(j.Queue, queuedCall{Tool: call.op.Name, Arguments: call.arguments})
	}
	return nil
}

func (j *job) checkRoomFor(call namedCall) error {
	mostBytes := mostQueuedBytes
	if j.arguments.DryRun {
		mostBytes = j.view.server.options.MaxRequest
	}
	switch {
	case call.op.Effect == Irreversible && len(j.Queue) >= mostQueued:
		return notSent(fmt.Errorf("a script can queue at most %d irreversible calls. Do the job in parts", mostQueued))
	case j.plannedBytes+len(call.arguments) > mostBytes:
		return notSent(fmt.Errorf("the changes that wait have over %d bytes of arguments. Do the job in parts", mostBytes))
	}
	return nil
}

// confirmQueue asks the person about the queue of a script that has ended, or sends it if nobody is to be asked.
func (j *job) confirmQueue(ctx context.Context) (*mcp.CallToolResult, error) {
	s := j.view.server
	atMost := j.arguments.AtMost
	names := setting.ScriptIn(ctx)
	if atMost != nil && len(j.Queue) > *atMost {
		return nil, j.failed(fmt.Errorf("the script queued %d irreversible calls, and %s is %d. With %s it lists them",
			len(j.Queue), names.Argument("at_most"), *atMost, names.Argument("dry_run")))
	}
	if j.in.consent == undecided && s.options.Confirm != ConfirmOff && s.canAsk(j.in) {
		return nil, j.ask()
	}
	if err := s.confirm(j.in, j.planned...); err != nil {
		return nil, j.failed(asOneOfMany(err, "the queue"))
	}
	if j.in.consent == unasked && atMost == nil && j.saved == nil {
		const message = "nobody is asked here, so irreversible calls are sent only if %s is given. The script queued %d"
		return nil, j.failed(fmt.Errorf(message, names.Consent(), len(j.Queue)))
	}
	return j.sendQueue(ctx)
}

// question returns what an approval of this job's queue binds to: the caller, the tool's call, and the state.
func (j *job) question(state []byte) confirm.Question {
	arguments := rawjson.Object{rawjson.TextMember("script", j.arguments.Script)}
	if j.saved != nil {
		arguments = rawjson.ParseObject(j.arguments.values)
	}
	call := confirm.Call{Tool: j.in.record.Tool, Arguments: arguments}
	return confirm.Question{Caller: j.in.caller.Identity(), Calls: []confirm.Call{call}, Carried: state}
}

// ask returns the question, as an error.
func (j *job) ask() error {
	s := j.view.server
	state := j.jobState
	if len(state.Value) > longestStateValue {
		state.HeldValue = s.shaper.Hold(&j.in.caller, state.Value)
		state.Value = ""
	}
	carried, err := json.Marshal(state)
	if err != nil {
		return j.failed(err)
	}
	pending := s.signer.Ask(j.question(carried))
	pending.Message = confirm.Message(j.planned)
	if j.Account.Sent.Total() > 0 {
		pending.Message += "\n\nThe script has already sent " + j.Account.Sent.String() + "."
	}
	if err := j.in.handlerRun.ask(pending); pendingIn(err) == nil {
		return j.failed(err)
	}
	return pending
}

// resume takes the person's answer, and goes on from the state that came with it.
func (j *job) resume(ctx context.Context) (*mcp.CallToolResult, error) {
	s := j.view.server
	carried := confirm.Carried(j.in.request)
	refusal := s.signer.Verify(j.question(carried), j.in.request)
	if errors.As(refusal, new(*jsonrpc.Error)) {
		return nil, &jsonrpc.Error{
			Code: jsonrpc.CodeInvalidParams,
			Message: "the approval is not for this script and this caller, so no irreversible call was sent. " +
				"Any writes of the script stand: check with a read before you run it again",
		}
	}
	if err := json.Unmarshal(carried, &j.jobState); err != nil {
		return nil, err
	}
	if errors.Is(refusal, confirm.ErrUsed) {
		j.Queue = nil // the first use may have sent it
	}
	if refusal != nil {
		return nil, j.failed(refusal)
	}

	j.in.consent = approved
	if j.HeldValue != "" {
		var err error
		if j.Value, _, err = s.shaper.HeldData(&j.in.caller, j.HeldValue); err != nil {
			j.Notes = append(j.Notes, "The script's value was too long to travel with the question, and is no longer held.")
		}
	}
	return j.sendQueue(ctx)
}

// sendQueue sends the queue in order, and stops at the first failure.
func (j *job) sendQueue(ctx context.Context) (*mcp.CallToolResult, error) {
	total := len(j.Queue)
	for len(j.Queue) > 0 {
		queued := j.Queue[0]
		j.Queue = j.Queue[1:]
		op, err := j.findOperation(queued.Tool)
		if err == nil {
			_, err = j.send(ctx, namedCall{op: op, arguments: queued.Arguments})
		}
		if err != nil {
			return nil, j.failed(fmt.Errorf("irreversible call %d of %d failed: %w", total-len(j.Queue), total, asOneOfMany(err, "it")))
		}
	}
	return j.result(ctx)
}
