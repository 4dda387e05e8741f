package runtimeapi

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptrun"
)

// mostScriptsAtOnce is how many scripts a server runs at one time. Further ones wait.
const mostScriptsAtOnce = 4

// ScriptEngine provides the process in which a script runs. The package script has the one implementation.
type ScriptEngine interface {
	// Command returns a command that has not been started, and whose standard streams are not set.
	Command() (*exec.Cmd, error)
}

// scriptArguments are those of the tools that run a script.
type scriptArguments struct {
	Script string `json:"script"`
	DryRun bool   `json:"dry_run"`
	AtMost *int   `json:"at_most"`
	// values is the JSON of a saved script's args.
	values string
}

func (s *Server) runsScripts() bool { return s.options.Scripts != nil && !s.options.NoScripts }

func (s *Server) scriptToolName(effect Effect) string { return s.ownToolName("run_" + string(effect)) }

// ScriptTool returns the name and effect of the tool that runs scripts with the greatest effect up to most, for [Server.Call].
// Both are empty if the server has no such tool.
func (s *Server) ScriptTool(most Effect) (name string, effect Effect) {
	if !s.runsScripts() {
		return "", ""
	}
	allowed := catalog.Effects()[:slices.Index(catalog.Effects(), most)+1]
	for _, listed := range slices.Backward(s.whole.effects()) {
		if slices.Contains(allowed, listed) {
			return s.scriptToolName(listed), listed
		}
	}
	return "", ""
}

// addScriptTools adds a tool for each effect, so that each has true annotations. Only the first explains scripts in full.
func (v *view) addScriptTools() {
	for _, effect := range catalog.Effects() {
		isCallable := func(op *catalog.Operation) bool { return op.Effect == effect && op.Script == nil }
		if !slices.ContainsFunc(v.ordered, isCallable) {
			continue
		}
		own := v.server.scriptTool(effect, v.firstScriptTool)
		if v.firstScriptTool == "" {
			v.firstScriptTool = own.Name
		}
		addOwnTool(v, own, func(ctx context.Context, in *invocation, a scriptArguments) (*mcp.CallToolResult, error) {
			return v.runScript(ctx, in, effect, a)
		})
	}
}

const scriptManual = "Run JavaScript that does a job of many calls, or counts, filters or searches long replies. " +
	"Only what it returns reaches you. For a single step, use a plain call. " +
	"The script is the body of an async function, with atob and btoa but no imports, fetch or timers. " +
	"await call(name, args) gives an operation's whole reply data, not wrapped in {status, data}; a refusal throws an Error with .status. " +
	"await pages(name, args) gives an array with the data of each page. " +
	"await held(value) gives all of a cut result."

// scriptTool describes the tool for scripts of an effect. explainedBy is the tool that has the manual, or "" if this is to.
func (s *Server) scriptTool(effect Effect, explainedBy string) tool.Own {
	own := tool.Own{
		Name:        s.scriptToolName(effect),
		Description: scriptManual,
		Effect:      effect,
		ReachesAPI:  true,
		Arguments:   []catalog.Argument{{Name: "script", Required: true, Schema: `{"type":"string"}`}},
	}
	if explainedBy != "" {
		own.Description = "Run JavaScript, as " + explainedBy + " does."
	}
	dryRun := catalog.Argument{Name: "dry_run", Schema: `{"type":"boolean","description":"List the changes, and send none"}`}
	switch effect {
	case Read:
		own.Title = "Run a script that reads"
		own.Description += " It may only read."
	case Write:
		own.Title = "Run a script that writes"
		own.Description += " It may also write. Writes are sent in order, and stand if it then fails."
		own.Arguments = append(own.Arguments, dryRun)
	case Irreversible:
		own.Title = "Run a script that deletes"
		own.Description += " It may also write and make irreversible calls. Those return nothing: " +
			"they are sent after the script ends, once the user approves the list."
		own.Arguments = append(own.Arguments, dryRun, catalog.Argument{
			Name:   "at_most",
			Schema: `{"type":"integer","description":"Always give the most irreversible calls that you expect. A dry run counts them"}`,
		})
	}
	return own
}

// scriptInstructions is what the server's instructions say of scripts.
func (v *view) scriptInstructions() string {
	if v.firstScriptTool == "" {
		return ""
	}
	prefix := v.server.catalog.Prefix
	return "To count, filter or change many things, write one script for a " + prefix + "_run tool, such as: " +
		`const all = (await pages("` + prefix + `_list_things", {})).flat(); return all.filter(x => x.open).map(x => x.id). ` +
		"Where a page is an object, use .flatMap(page => page.items) with the reply's own field."
}

// runScript answers a call of a script tool.
func (v *view) runScript(ctx context.Context, in *invocation, effect Effect, a scriptArguments) (*mcp.CallToolResult, error) {
	ctx, cancel := v.server.withTimeout(ctx)
	defer cancel()
	j := &job{view: v, in: in, effect: effect, arguments: a}
	return j.finish(ctx)
}

// finish runs the script, or goes on from the answer to its question, and returns the tool's result.
func (j *job) finish(ctx context.Context) (*mcp.CallToolResult, error) {
	in := j.in
	defer reportProgress(ctx, in.request)()
	defer j.logIfAbandoned(ctx)

	// A call that brings any state follows one that has run the script.
	followsQuestion := in.request.Params.RequestState != "" || confirm.Answered(in.request)
	if followsQuestion && j.effect == Irreversible && in.consent == undecided {
		return j.resume(ctx)
	}
	if err := j.run(ctx); err != nil {
		return nil, j.failed(err)
	}
	if len(j.Queue) > 0 && !j.arguments.DryRun {
		return j.confirmQueue(ctx)
	}
	return j.result(ctx)
}

// run waits for a free place, and runs the script to its end.
func (j *job) run(ctx context.Context) error {
	s := j.view.server
	arrived := time.Now()
	select {
	case s.runningScripts <- struct{}{}:
		defer func() { <-s.runningScripts }()
		j.startedLate = time.Since(arrived) > s.options.Timeout/10
	case <-ctx.Done():
		return fmt.Errorf("the script did not start: %w while %d others were running", context.Cause(ctx), mostScriptsAtOnce)
	}
	command, err := s.options.Scripts.Command()
	if err != nil {
		return fmt.Errorf("the script did not start: %w", err)
	}
	script := scriptrun.Script{Source: j.arguments.Script, Arguments: j.arguments.values, Host: j, MaxBytes: s.options.MaxRequest}
	outcome, err := script.Run(ctx, command)
	j.keep(outcome)
	return err
}
