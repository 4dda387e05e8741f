package runtimeapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/pretty"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
)

// Tool is a tool written by hand. Put it in Options.Tools, and it is listed beside the generated ones.
type Tool struct {
	// Definition is what a model sees. It needs a name and an input schema.
	// Unless its annotations say that the tool is read-only, read-only callers never see it.
	Definition *mcp.Tool
	// Handler answers a call. Its arguments are not checked for it. It calls operations with server.Do,
	// or with server.Call to get a result that is ready for the model, and must pass on its ctx.
	// Its error is a tool error, unless it is a *jsonrpc.Error.
	Handler func(ctx context.Context, server *Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error)
	// Irreversible has the person confirm the tool once, before Handler runs. That approval covers all the calls
	// that Handler makes. Without it, Handler's irreversible call is refused if it has made a write before.
	Irreversible bool
}

func (t Tool) validate() error {
	if t.Definition == nil || t.Definition.InputSchema == nil || t.Handler == nil {
		return errors.New("a hand-written tool needs a definition with an input schema, and a handler")
	}
	if _, err := json.Marshal(t.Definition); err != nil {
		return fmt.Errorf("the definition of the hand-written tool %s is not JSON: %w", t.Definition.Name, err)
	}
	if t.Irreversible && t.isReadOnly() {
		return fmt.Errorf("the hand-written tool %s cannot be both read-only and irreversible", t.Definition.Name)
	}
	return nil
}

func (t Tool) isReadOnly() bool {
	return t.Definition.Annotations != nil && t.Definition.Annotations.ReadOnlyHint
}

// handWrittenTool serves a Tool.
type handWrittenTool struct {
	Tool
	server *Server
}

func (t handWrittenTool) definition() *mcp.Tool { return t.Definition }

func (t handWrittenTool) effect() Effect {
	switch {
	case t.Irreversible:
		return Irreversible
	case t.isReadOnly():
		return Read
	}
	return Write
}

func (t handWrittenTool) call(ctx context.Context, in *invocation, arguments string) (*mcp.CallToolResult, error) {
	// The handler's request is a copy, as the invocation's may be that of another tool.
	parameters := *in.request.Params
	parameters.Name = t.Definition.Name
	parameters.Arguments = json.RawMessage(arguments)
	request := *in.request
	request.Params = &parameters
	if in.handlerRun == nil {
		in.handlerRun = t.server.handlerRuns.of(&request)
	}
	if t.Irreversible {
		if err := t.confirm(in, arguments); err != nil {
			return nil, err
		}
	}

	answer, err := t.Handler(context.WithValue(ctx, invocationKey{}, in), t.server, &request)
	if err == nil {
		err = errorIn(answer, in.handlerRun)
	}
	if asksForInput(err) && in.handlerRun.hasWritten() {
		return nil, errQuestionAfterWrite
	}
	return answer, err
}

// confirm asks before the handler runs. The handler may change things by itself, so from then on it counts as having written.
func (t handWrittenTool) confirm(in *invocation, arguments string) error {
	call := confirm.Call{
		Tool:      t.Definition.Name,
		Title:     cmp.Or(t.Definition.Title, t.Definition.Name),
		Arguments: rawjson.ParseObject(string(pretty.Ugly([]byte(arguments)))),
	}
	if err := t.server.confirm(in, call); err != nil {
		return err
	}
	if err := in.handlerRun.beginWrite(); err != nil {
		return notSent(err)
	}
	t.server.logIfUnasked(in)
	return nil
}

// errorIn returns the error that a handler's result stands for, or nil if it is a success.
func errorIn(answer *mcp.CallToolResult, run *handlerRun) error {
	if answer == nil {
		return errors.New("the tool's handler returned no result")
	}
	if pending := run.questionIn(answer); pending != nil {
		return pending
	}
	if answer.IsError || answer.InputRequests != nil || answer.RequestState != "" {
		return &unfinishedResult{answer}
	}
	return nil
}

// unfinishedResult is a handler's result that is a tool error or a question of its own. It reaches the client as it is.
type unfinishedResult struct{ result *mcp.CallToolResult }

func (*unfinishedResult) Error() string { return "the tool's result is an error or a question" }

// Unwrap returns the error of a result that Server.Call made.
func (u *unfinishedResult) Unwrap() error { return u.result.GetError() }

// asksForInput reports whether err stands for a question, after which the client calls the tool again.
func asksForInput(err error) bool {
	var unfinished *unfinishedResult
	if errors.As(err, &unfinished) {
		return !unfinished.result.IsError
	}
	return pendingIn(err) != nil
}
