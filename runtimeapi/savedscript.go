package runtimeapi

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
)

// savedScript is a tool whose script the document's author wrote.
type savedScript struct {
	*catalog.Operation
	// callees are the only operations that it can call, by its own spelling. No view need have them.
	callees map[string]*catalog.Operation
}

// prepareSavedScripts finds the operations that the saved scripts among tools call, and returns them.
func (s *Server) prepareSavedScripts(tools []*catalog.Operation) ([]*catalog.Operation, error) {
	var called []*catalog.Operation
	s.savedScripts = map[*catalog.Operation]*savedScript{}
	for _, op := range tools {
		if op.Script == nil {
			continue
		}
		if s.options.Scripts == nil {
			return nil, fmt.Errorf("%s is a saved script, so Options.Scripts must be set to script.Engine{}", op.Name)
		}
		saved := &savedScript{Operation: op, callees: map[string]*catalog.Operation{}}
		for i, callee := range s.catalog.Requests(op) {
			saved.callees[op.Script.Callees[i].Spelling] = s.withoutFixedHeaders(callee)
			called = append(called, callee)
		}
		s.savedScripts[op] = saved
	}
	return called, nil
}

// runSavedScript answers a call of a saved script.
func (v *view) runSavedScript(ctx context.Context, in *invocation, call namedCall) (*mcp.CallToolResult, error) {
	s := v.server
	saved := s.savedScripts[call.op]
	checked, err := s.check(ctx, call)
	if err != nil {
		return nil, err
	}
	values := checked.values
	for _, argument := range saved.Arguments {
		if argument.Default != "" && values.Get(argument.Name) == "" {
			values = values.With(argument.Name, argument.Default)
		}
	}
	if saved.asksBeforeRunning() {
		if err := s.confirm(in, confirm.Call{Tool: saved.Name, Title: saved.Title, Arguments: values}); err != nil {
			return nil, err
		}
	}
	j := &job{view: v, in: in, effect: saved.Effect, saved: saved}
	j.arguments = scriptArguments{Script: saved.Script.Source, values: rawjson.QuoteLargeIntegers(values.String())}
	return j.finish(ctx)
}

// asksBeforeRunning reports whether the person must approve the tool's call as a whole. Where the only changes are
// irreversible ones, they wait in the queue, so the person is asked afterwards and sees exactly what will be sent.
func (saved *savedScript) asksBeforeRunning() bool {
	calls := map[Effect]bool{}
	for _, op := range saved.callees {
		calls[op.Effect] = true
	}
	return saved.Effect == Irreversible && (calls[Write] || !calls[Irreversible])
}

// findOperation returns the operation that a script names, or that it has queued under a tool's name.
func (j *job) findOperation(name string) (*catalog.Operation, error) {
	if j.saved == nil {
		op, err := j.view.findOperation(name)
		if err == nil && op.Script != nil {
			return nil, fmt.Errorf("%s is a script itself, so call it as a tool", op.Name)
		}
		return op, err
	}
	if op := j.saved.callees[name]; op != nil {
		return op, nil
	}
	for _, op := range j.saved.callees {
		if op.Name == name {
			return op, nil
		}
	}
	named := strings.Join(slices.Sorted(maps.Keys(j.saved.callees)), ", ")
	return nil, fmt.Errorf("%q is not among the operations whose ids the script has in quotes (%s)", wording.Clip(name, 100), named)
}
