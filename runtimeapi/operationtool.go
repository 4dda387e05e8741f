package runtimeapi

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
)

// operationTool serves one operation to a model: it makes the call, and then shapes the reply.
type operationTool struct {
	view   *view
	op     *catalog.Operation
	author author
	// isResource says that a client reads the operation as a resource, and so takes any bytes.
	isResource bool
}

func (t operationTool) definition() *mcp.Tool { return t.view.presenter.Definition(t.op) }

func (t operationTool) effect() Effect { return t.op.Effect }

func (t operationTool) call(ctx context.Context, in *invocation, arguments string) (*mcp.CallToolResult, error) {
	s := t.view.server
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	named := namedCall{op: t.op, arguments: arguments, author: t.author}
	if t.op.Script != nil {
		return t.view.runSavedScript(ctx, in, named)
	}
	call, err := s.check(ctx, named)
	if err != nil {
		return nil, err
	}

	shaping := result.Call{Operation: t.op, Layout: call.op.layout, Values: call.values, Owner: &in.caller}
	if !t.isResource {
		shaping.Recipient = result.RecipientOf(in.request)
	}
	if call.saves() {
		return s.saveForModel(ctx, in, call, shaping)
	}
	if paging.SplitSkip(call.values.Get(tool.SkipArgument(t.op))).Position == "" {
		call.enough = s.options.MaxResult
	} else if continued, err := s.shaper.Continue(ctx, shaping); err != nil {
		return nil, notSent(err)
	} else if continued != nil {
		return continued, nil
	}

	defer reportProgress(ctx, in.request)()
	answer, err := s.perform(ctx, in, call)
	if err != nil {
		return nil, err
	}
	return s.shaper.Shape(ctx, shaping, call.request.URL, (*reply.Reply)(answer))
}

// saveForModel answers a call that saves its reply.
func (s *Server) saveForModel(ctx context.Context, in *invocation, call *checkedCall, shaping result.Call) (*mcp.CallToolResult, error) {
	defer reportProgress(ctx, in.request)()
	answer, err := s.performAndSave(ctx, in, call)
	if err == nil {
		return s.shaper.Saved(ctx, shaping, (*reply.Reply)(answer))
	}
	// A write that has succeeded must not look like one that has failed, and its reply cannot be fetched again.
	var failure *Error
	if call.op.Effect == Read || !errors.Is(err, errNotSaved) || !errors.As(err, &failure) {
		return nil, err
	}
	failure.Reply.Notes = []string{wording.Sentence("The call succeeded: " + err.Error())}
	return s.shaper.Shape(ctx, shaping, call.request.URL, (*reply.Reply)(failure.Reply))
}
