package runtimeapi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search"
)

// servedTool is anything that a model can call: an operation, one of the server's own tools, or a hand-written one.
type servedTool interface {
	definition() *mcp.Tool
	// effect is the most that a call may do.
	effect() Effect
	// call answers a call with JSON arguments. Its error becomes a tool error, or a question for the person.
	call(ctx context.Context, in *invocation, arguments string) (*mcp.CallToolResult, error)
}

// callTool answers a client's tools/call.
func (v *view) callTool(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s := v.server
	name := request.Params.Name
	called := v.listedTool(name)
	if called == nil {
		return nil, v.unknownTool(name)
	}
	answer, err := s.runTool(ctx, s.newInvocation(ctx, request), name, called, string(request.Params.Arguments))
	if err == nil {
		return answer, nil
	}
	var malformed *jsonrpc.Error
	if errors.As(err, &malformed) {
		return nil, malformed
	}
	return s.failure(err), nil
}

// runTool admits and runs one call of a tool.
func (s *Server) runTool(
	ctx context.Context,
	in *invocation,
	name string,
	called servedTool,
	arguments string,
) (answer *mcp.CallToolResult, err error) {
	err = s.admit(ctx, in, admitted{name, called.effect(), arguments}, func(ctx context.Context) (err error) {
		answer, err = called.call(ctx, in, arguments)
		return err
	})
	return answer, err
}

// failure returns the result that an error stands for: a question for the person, or a tool error.
func (s *Server) failure(err error) *mcp.CallToolResult {
	var unfinished *unfinishedResult
	if errors.As(err, &unfinished) {
		return unfinished.result
	}
	if pending := pendingIn(err); pending != nil {
		return pending.Result()
	}
	text, _ := s.credentials.Secrets().Hide(err.Error())
	answer := result.Failure(wording.Clip(text, s.options.MaxResult))
	answer.SetError(err) // for Go callers; it is never sent
	return answer
}

// mayAsk reports whether a tool may answer with a question for the person.
func (v *view) mayAsk(name string) bool {
	called := v.listedTool(name)
	if _, handWritten := called.(handWrittenTool); handWritten {
		return true
	}
	return called != nil && called.effect() == Irreversible
}

// unknownTool returns the protocol error for a name that is not listed.
func (v *view) unknownTool(name string) error {
	message := v.describeUnknown(name)
	if op := v.operations[name]; op != nil {
		message = fmt.Sprintf("unknown tool %q; pass that name to %s", name, search.CallToolName(v.server.catalog, op.Effect))
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
}

func (v *view) describeUnknown(name string) string {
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
