package runtimeapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/search"
)

// ownTool is a tool that the server itself answers. Its arguments are checked, and then decoded into an A.
type ownTool[A any] struct {
	tool.Own
	checker func() *arguments.Checker
	answer  func(context.Context, *invocation, A) (*mcp.CallToolResult, error)
}

// addOwnTool adds a tool to those that the view lists.
func addOwnTool[A any](v *view, own tool.Own, answer func(context.Context, *invocation, A) (*mcp.CallToolResult, error)) {
	checker := sync.OnceValue(func() *arguments.Checker { return arguments.NewOwnChecker(own, v.server.decoder) })
	v.addTool(own.Name, ownTool[A]{Own: own, checker: checker, answer: answer})
}

func (t ownTool[A]) definition() *mcp.Tool { return t.Definition() }

func (t ownTool[A]) effect() Effect { return t.Effect }

func (t ownTool[A]) call(ctx context.Context, in *invocation, text string) (*mcp.CallToolResult, error) {
	checked, err := t.checker().Check(ctx, text)
	if err != nil {
		return nil, notSent(err)
	}
	var decoded A
	if err := json.Unmarshal([]byte(checked.Values.String()), &decoded); err != nil {
		return nil, notSent(err)
	}
	return t.answer(ctx, in, decoded)
}

// addSearchTools adds the tools that stand in for the operations in search mode.
func (v *view) addSearchTools() {
	c := v.server.catalog
	addOwnTool(v, search.FindTool(c, len(v.ordered)), v.search)
	addOwnTool(v, search.DescribeTool(c), v.describe)
	for _, effect := range v.effects() {
		call := func(ctx context.Context, in *invocation, a search.CallArguments) (*mcp.CallToolResult, error) {
			return v.callByName(ctx, in, effect, a)
		}
		addOwnTool(v, search.CallTool(c, effect), call)
	}
}

func (v *view) search(_ context.Context, _ *invocation, a search.Arguments) (*mcp.CallToolResult, error) {
	hits, err := v.finder().Search(a)
	if err != nil {
		return nil, err
	}
	return result.Structured(hits), nil
}

func (v *view) describe(_ context.Context, _ *invocation, a search.DescribeArguments) (*mcp.CallToolResult, error) {
	op, err := v.findOperation(a.Name)
	if err != nil {
		return nil, err
	}
	description, err := search.Describe(v.server.catalog, op, v.server.prepare(op).checker.Schema(), v.presenter, a.Path)
	if err != nil {
		return nil, err
	}
	return result.Structured(description), nil
}

func (v *view) callByName(ctx context.Context, in *invocation, effect Effect, a search.CallArguments) (*mcp.CallToolResult, error) {
	op, err := v.findOperation(a.Name)
	if err != nil {
		return nil, err
	}
	if op.Effect != effect {
		rightTool := search.CallToolName(v.server.catalog, op.Effect)
		return nil, notSent(fmt.Errorf("the effect of %s is %s, so call it with %s", op.Name, op.Effect, rightTool))
	}
	in.record.Tool = op.Name
	return operationTool{view: v, op: op}.call(ctx, in, string(a.Arguments))
}

// findOperation returns the operation that a model has named, with or without the prefix.
func (v *view) findOperation(name string) (*catalog.Operation, error) {
	prefix := v.server.catalog.Prefix
	for _, spelling := range []string{name, prefix + "_" + name} {
		if op := v.operations[spelling]; op != nil {
			return op, nil
		}
	}
	message := v.describeUnknown(name)
	if v.searches {
		message += ". Find tools with " + prefix + "_search"
	}
	return nil, errors.New(message)
}

func (v *view) addMoreTool() {
	shaper := v.server.shaper
	addOwnTool(v, shaper.Tool(), func(ctx context.Context, in *invocation, a result.MoreArguments) (*mcp.CallToolResult, error) {
		if a.Save != nil {
			return v.server.saveHeld(in, a.Held, *a.Save)
		}
		return shaper.More(ctx, &in.caller, a)
	})
}
