package runtimeapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/fields"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
)

// Do calls an operation by its tool's name, and returns the whole reply. Use it when Go code reads the reply.
// arguments is marshalled to JSON, and may be nil.
//
//	reply, err := server.Do(ctx, "notes_list_notes", map[string]any{"tag": "journal"})
//	if err != nil {
//		return nil, err
//	}
//	var notes []Note
//	err = reply.Decode(&notes)
//
// The call has the checks, middleware, credentials and timeout of any other, and waits for the rate limit.
// The error is always an *Error. A status of 400 or more is one, and so is a reply that did not arrive whole.
//
// In the handler of a hand-written tool, pass on the handler's ctx, and return Do's error. If the error stands for
// a question, the person is then asked, and the handler runs again from its start. Tool.Irreversible avoids that.
// Outside a tool, Options.Approve is asked about an irreversible call.
func (s *Server) Do(ctx context.Context, name string, arguments any) (*Reply, error) {
	in := s.invocationFromGo(ctx, nil)
	call, err := s.viewFor(in.caller).resolve(Step{Name: name, Arguments: arguments})
	if err != nil {
		return nil, err
	}
	var answer *Reply
	err = s.withApproval(ctx, in, func() (err error) {
		answer, err = s.fetchWhole(ctx, in, call)
		return err
	})
	return answer, err
}

// Step is one of the calls of Server.DoAll.
type Step struct {
	// Name is that of the operation's tool.
	Name string
	// Arguments is marshalled to JSON, and may be nil.
	Arguments any
}

// DoAll is like Do for several calls, under one approval. It checks them all first. If any is irreversible,
// the person is asked once, and sees the list. It then sends them in order, and stops at the first failure.
//
// It returns the replies of the calls that succeeded, so with an error, len(replies) calls took effect,
// and the Error's Delivery is that of the one after them.
func (s *Server) DoAll(ctx context.Context, steps []Step) ([]*Reply, error) {
	in := s.invocationFromGo(ctx, nil)
	calls := make([]namedCall, len(steps))
	for i, step := range steps {
		var err error
		if calls[i], err = s.viewFor(in.caller).resolve(step); err != nil {
			return nil, err
		}
	}
	if err := s.withApproval(ctx, in, func() error { return s.confirmAll(ctx, in, calls) }); err != nil {
		return nil, err
	}
	var replies []*Reply
	for _, call := range calls {
		answer, err := s.fetchWhole(ctx, in.nested(), call)
		if err != nil {
			return replies, err
		}
		replies = append(replies, answer)
	}
	return replies, nil
}

// Call runs a tool by name, and returns its result as a model would get it: fields are selected, and a long reply is cut.
// Use it to hand the result on to the model, and use Do when Go code reads the reply.
// arguments is marshalled to JSON. request is the call on whose behalf this one is made, or nil.
//
// A result with InputRequests asks the person to confirm. Return it as it is, and your handler
// runs again from its start with the answer. Tool.Irreversible avoids that.
func (s *Server) Call(ctx context.Context, request *mcp.CallToolRequest, name string, arguments any) *mcp.CallToolResult {
	text, err := marshalArguments(arguments)
	if err != nil {
		return s.failure(err)
	}
	in := s.invocationFromGo(ctx, request)
	v := s.viewFor(in.caller)
	called := v.listedTool(name)
	if op := v.operations[name]; op != nil {
		called = operationTool{view: v, op: op, author: byGo}
	}
	if called == nil {
		return s.failure(v.unknownTool(name))
	}

	var answer *mcp.CallToolResult
	err = s.withApproval(ctx, in, func() (err error) {
		answer, err = s.runTool(ctx, in, name, called, text)
		return err
	})
	if err != nil {
		return s.failure(err)
	}
	return answer
}

// invocationFromGo returns the invocation for a call that Go code makes, in a handler or outside any.
func (s *Server) invocationFromGo(ctx context.Context, request *mcp.CallToolRequest) *invocation {
	if outer, inHandler := ctx.Value(invocationKey{}).(*invocation); inHandler {
		return outer.nested()
	}
	if request == nil || request.Params == nil {
		return s.newInvocation(ctx, &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{}})
	}
	in := s.newInvocation(ctx, request)
	in.handlerRun = s.handlerRuns.of(request)
	in.isNested = true
	return in
}

func marshalArguments(arguments any) (string, error) {
	text, err := json.Marshal(arguments)
	if err != nil {
		return "", notSent(fmt.Errorf("the arguments are not JSON: %w", err))
	}
	return string(text), nil
}

func (v *view) resolve(step Step) (namedCall, error) {
	op := v.operations[step.Name]
	if op == nil {
		return namedCall{}, notSent(errors.New(v.describeUnknown(step.Name)))
	}
	if op.Script != nil {
		return namedCall{}, notSent(fmt.Errorf("%s is a saved script, which has no reply of its own; run it with Server.Call", op.Name))
	}
	text, err := marshalArguments(step.Arguments)
	return namedCall{op: op, arguments: text, author: byGo}, err
}

// confirmAll checks calls and, if any is irreversible, has them confirmed as one.
func (s *Server) confirmAll(ctx context.Context, in *invocation, calls []namedCall) error {
	described := make([]confirm.Call, len(calls))
	anyIrreversible := false
	for i, call := range calls {
		var err error
		if described[i], err = s.preview(ctx, call); err != nil {
			return err
		}
		anyIrreversible = anyIrreversible || call.op.Effect == Irreversible
	}
	if !anyIrreversible {
		return nil
	}
	return s.confirm(in, described...)
}

// preview checks and builds a call, and sends nothing.
func (s *Server) preview(ctx context.Context, call namedCall) (confirm.Call, error) {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	checked, err := s.checkForCode(ctx, call)
	if err == nil {
		err = checked.build(ctx)
	}
	if err != nil {
		return confirm.Call{}, err
	}
	return checked.describe(), nil
}

// checkForCode checks a call whose reply is not cut, so that _skip can only name a page.
func (s *Server) checkForCode(ctx context.Context, call namedCall) (*checkedCall, error) {
	checked, err := s.check(ctx, call)
	if err != nil {
		return nil, err
	}
	if name := tool.SkipArgument(call.op); paging.SplitSkip(checked.values.Get(name)).Position != "" {
		return nil, notSent(fmt.Errorf("%s continues a result that was cut, and this reply comes whole. Leave it out", name))
	}
	return checked, nil
}

// fetchWhole makes a call for code, which must get all of the reply or an error.
func (s *Server) fetchWhole(ctx context.Context, in *invocation, call namedCall) (answer *Reply, err error) {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	in.waitsForRate = true
	err = s.admit(ctx, in, admitted{call.op.Name, call.op.Effect, call.arguments}, func(ctx context.Context) error {
		checked, err := s.checkForCode(ctx, call)
		if err != nil {
			return err
		}
		if checked.saves() {
			answer, err = s.performAndSave(ctx, in, checked)
			return err
		}
		if answer, err = s.perform(ctx, in, checked); err != nil {
			return err
		}
		if answer.Incomplete {
			cause := fmt.Errorf("the API answered %d, but the reply is not whole. %s", answer.Status, strings.Join(answer.Notes, " "))
			return &Error{Delivery: Answered, Reply: answer, Err: cause}
		}
		checked.selectFields(ctx, answer)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// selectFields applies the call's own _fields, unless a path matches nothing. The tool's default fields are for a model alone.
func (c *checkedCall) selectFields(ctx context.Context, answer *Reply) {
	name := tool.FieldsArgument(c.op.Operation)
	given := c.values.Get(name)
	if given == "" || answer.Data == "" {
		return
	}
	if selection, err := fields.Select(ctx, answer.Data, rawjson.ParseStrings(given)); err == nil && selection.Unmatched == nil {
		answer.Data = selection.Data
	}
	if answer.Next != "" {
		answer.Next = rawjson.ParseObject(answer.Next).With(name, given).String()
	}
}
