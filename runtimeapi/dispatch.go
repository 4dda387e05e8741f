package runtimeapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/observe"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search"
)

// Call runs a tool by name, with the checks, limits and confirmation of any other call.
// arguments is marshalled to JSON. request is the call on whose behalf this one is made, or nil.
//
// A result with InputRequests asks the person to confirm: return it as it is,
// and your handler will be run again, from its start, with the answer.
func (s *Server) Call(ctx context.Context, request *mcp.CallToolRequest, name string, arguments any) *mcp.CallToolResult {
	text, err := json.Marshal(arguments)
	if err != nil {
		return result.Failure("the arguments are not JSON: " + err.Error())
	}
	inner := mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{}}
	if request != nil {
		parameters := *request.Params
		inner = *request
		inner.Params = &parameters
	}
	inner.Params.Name, inner.Params.Arguments = name, text

	v := s.viewFor(inbound.CallerOf(ctx, inner.Extra, s.options.UserHeader))
	if op := v.operations[name]; op != nil {
		return v.run(ctx, &inner, op.Effect, func(ctx context.Context, in *invocation) *mcp.CallToolResult {
			return v.invoke(ctx, in, op, string(text))
		})
	}
	return v.dispatch(ctx, &inner)
}

// invocation is one tools/call.
type invocation struct {
	request *mcp.CallToolRequest
	caller  Caller
	record  observe.Record
}

func (v *view) listed(name string) *catalog.Operation {
	if v.searches() {
		return v.doors[name]
	}
	return v.operations[name]
}

func (v *view) handWrittenTool(name string) *Tool {
	if i := slices.IndexFunc(v.handWritten, func(t Tool) bool { return t.Definition.Name == name }); i >= 0 {
		return &v.handWritten[i]
	}
	return nil
}

// callTool is the handler of every listed tool.
func (v *view) callTool(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	answer := v.dispatch(ctx, request)
	if malformed := new(jsonrpc.Error); errors.As(answer.GetError(), &malformed) {
		return nil, malformed
	}
	return answer, nil
}

func (v *view) dispatch(ctx context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
	name := request.Params.Name
	if op := v.listed(name); op != nil {
		return v.run(ctx, request, op.Effect, func(ctx context.Context, in *invocation) *mcp.CallToolResult {
			if v.searches() {
				return v.openDoor(ctx, in, op)
			}
			return v.invoke(ctx, in, op, string(request.Params.Arguments))
		})
	}
	if own := v.handWrittenTool(name); own != nil {
		return v.run(ctx, request, own.effect(), func(ctx context.Context, _ *invocation) *mcp.CallToolResult {
			answer, err := own.Handler(ctx, v.server, request)
			if err != nil {
				return v.server.failure(err)
			}
			return answer
		})
	}
	message := v.unknown(name)
	if op := v.operations[name]; op != nil {
		message = fmt.Sprintf("unknown tool %q; pass that name to %s", name, search.Door(v.server.catalog, op.Effect))
	}
	return v.server.failure(&jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message})
}

func (v *view) unknown(name string) string {
	names := make([]string, len(v.ordered))
	for i, op := range v.ordered {
		names[i] = op.Name
	}
	message := fmt.Sprintf("unknown tool %q", wording.Clip(name, 100))
	if near := wording.Nearest(name, names, 3); len(near) > 0 {
		message += "; the nearest are " + strings.Join(near, ", ")
	}
	return message
}

// run admits a call, survives its panic, and records it.
func (v *view) run(
	ctx context.Context,
	request *mcp.CallToolRequest,
	effect Effect,
	call func(context.Context, *invocation) *mcp.CallToolResult,
) (answer *mcp.CallToolResult) {
	s := v.server
	in := &invocation{request: request, caller: inbound.CallerOf(ctx, request.Extra, s.options.UserHeader)}
	in.record = observe.Record{
		Tool:    request.Params.Name,
		Effect:  effect,
		Caller:  in.caller.Name(),
		Outcome: observe.Failed,
		Began:   time.Now(),
	}
	defer s.observe(ctx, &in.record)
	if err := s.gate.Enter(in.caller.Name()); err != nil {
		in.record.Outcome = observe.Limited
		return s.failure(fmt.Errorf("nothing was sent: %w", err))
	}
	defer s.gate.Leave()
	defer func() {
		if problem := recover(); problem != nil {
			cause, _ := s.credentials.Secrets().Hide(fmt.Sprint(problem))
			s.options.Logger.Error("a call panicked", "tool", in.record.Tool, "cause", cause, "stack", string(debug.Stack()))
			answer = result.Failure(
				"The server failed on this call. If it was a write, its outcome is unknown: check with a read before you repeat it.")
		}
	}()

	ctx, release := inbound.WithClientCancel(ctx)
	defer release()
	answer = call(ctx, in)
	switch {
	case answer.InputRequests != nil:
		in.record.Outcome = observe.Asked
	case !answer.IsError:
		in.record.Outcome = observe.Succeeded
	}
	return answer
}

func (s *Server) observe(ctx context.Context, record *observe.Record) {
	if s.options.LogCalls {
		record.Log(ctx, s.options.Logger)
	}
	if metrics := s.metrics.Load(); metrics != nil {
		metrics.Count(record)
	}
}

func (s *Server) failure(err error) *mcp.CallToolResult {
	text, _ := s.credentials.Secrets().Hide(err.Error())
	answer := result.Failure(wording.Clip(text, s.options.MaxResult))
	answer.SetError(err) // never sent: callTool looks in it for a protocol error
	return answer
}

// mayAsk reports whether a tool may answer with a question for the person.
func (v *view) mayAsk(name string) bool {
	op := v.listed(name)
	return op != nil && op.Effect == Irreversible || v.handWrittenTool(name) != nil
}
