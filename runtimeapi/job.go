package runtimeapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/account"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptrun"
)

// mostJobNotes is how many different notes of a script's calls reach the model.
const mostJobNotes = 5

// job is one call of a script tool: the run of its script, and then the sending of what that has queued.
type job struct {
	view      *view
	in        *invocation
	effect    Effect
	arguments scriptArguments
	saved     *savedScript // nil if a model wrote the script
	jobState
	// startedLate says that waiting for other scripts took a good part of its time.
	startedLate bool

	// planned are the changes that have been checked and not sent: the queue, and in a dry run the writes too.
	planned      []confirm.Call
	plannedBytes int

	firstPages paging.FirstPages

	// mu guards what concurrent reads change: the notes, and unreadPages.
	mu sync.Mutex
	// unreadPages names the operations whose latest call, outside pages, left a further page.
	unreadPages []string
}

// jobState is what a script has left behind. It travels with the question, so that the script never runs twice.
type jobState struct {
	Value   string          `json:"value,omitempty"`
	Log     string          `json:"log,omitempty"`
	Notes   []string        `json:"notes,omitempty"`
	Account account.Account `json:"account"`
	Queue   []queuedCall    `json:"queue"`
	// HeldValue stands for a Value that is too long to travel.
	HeldValue string `json:"heldValue,omitempty"`
}

func (j *job) addNotes(notes ...string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, note := range notes {
		if len(j.Notes) < mostJobNotes && !slices.Contains(j.Notes, note) {
			j.Notes = append(j.Notes, note)
		}
	}
}

// keep takes over what the script's run has left.
func (j *job) keep(outcome scriptrun.Outcome) {
	value := reply.Reply{Data: outcome.Value}
	value.Compact()
	j.Value = value.Data
	j.Log = wording.Clip(outcome.Log, j.view.server.options.MaxResult/10)
	if outcome.LogCut || j.Log != outcome.Log {
		j.Notes = append(j.Notes, "The log is cut short. Return what you need in place of logging it.")
	}
	if outcome.ReturnedEarly {
		j.Notes = append(j.Notes,
			"The script returned before its calls had ended, so an error in what followed them would be missed. Await them.")
	}
	if len(j.unreadPages) > 0 {
		j.Notes = append(j.Notes, strings.Join(j.unreadPages, ", ")+" had more pages, which call() does not fetch. Use pages() for all.")
	}
}

// result returns the result of a job that has succeeded.
func (j *job) result(ctx context.Context) (*mcp.CallToolResult, error) {
	value := result.Value{
		Data:    j.Value,
		Members: rawjson.Object{{Key: "sent", Value: j.Account.Sent.JSON()}, rawjson.TextMember("log", j.Log)},
		Notes:   append(j.Account.Trouble(), j.Notes...),
		Changed: j.Account.MayHaveChanged(),
	}
	if j.arguments.DryRun {
		j.listPlanned(&value)
	}
	if value.Data == "" && value.Members.String() == "{}" && j.saved == nil {
		value.Notes = append(value.Notes, "The script returned nothing. End it with return and the answer.")
	}
	return j.view.server.shaper.Value(ctx, &j.in.caller, value)
}

// listPlanned adds to a dry run's result what a real one would send. A list that is too long to show is held.
func (j *job) listPlanned(value *result.Value) {
	var counts account.Calls
	lines := make([]string, len(j.planned))
	for i, call := range j.planned {
		counts.Add(call.Tool, "")
		lines[i] = call.Line()
	}
	value.Notes = append(value.Notes, "This was a dry run: no change was sent.")
	if len(lines) == 0 {
		return
	}
	s := j.view.server
	shown := lines
	for len(rawjson.Strings(shown)) > s.options.MaxResult/10 {
		shown = shown[:len(shown)/2]
	}
	value.Members = append(value.Members,
		rawjson.Member{Key: "would_send", Value: counts.JSON()},
		rawjson.Member{Key: "changes", Value: rawjson.Strings(shown)})
	if len(shown) < len(lines) {
		handle := s.shaper.Hold(&j.in.caller, rawjson.Strings(lines))
		value.Notes = append(value.Notes, fmt.Sprintf("For all %d changes, pass held %q to %s.", len(lines), handle, s.shaper.MoreTool))
	}
}

// failed returns the error of a job, with the account of what it has sent. The account is never the part that is cut.
func (j *job) failed(cause error) error {
	if j.startedLate && errors.Is(cause, context.DeadlineExceeded) {
		cause = fmt.Errorf("after a wait for %d other scripts, %w", mostScriptsAtOnce, cause)
	}
	var after []string
	if j.effect != Read {
		after = j.Account.Sentences()
	}
	if len(j.Queue) > 0 && !j.arguments.DryRun {
		after = append(after, fmt.Sprintf("Not sent: %s in the queue.", wording.Count(len(j.Queue), "irreversible call")))
	}
	if j.arguments.DryRun && len(j.planned) > 0 {
		after = append(after, "In a dry run a write returns nothing.")
	}
	if j.Log != "" {
		after = append(after, "Log:\n"+j.Log)
	}
	text := wording.Sentence(wording.Clip(cause.Error(), j.view.server.options.MaxResult/3))
	return errors.New(strings.Join(append([]string{text}, after...), "\n"))
}

// logIfAbandoned keeps the account in the log when the client has cancelled, and so will never get it.
func (j *job) logIfAbandoned(ctx context.Context) {
	if j.Account.MayHaveChanged() && errors.Is(ctx.Err(), context.Canceled) {
		j.view.server.options.Logger.Warn("a script was cancelled after it had sent changes",
			"caller", j.in.record.Caller, "sent", j.Account.Sent.String(), "unknown", j.Account.Unknown.String())
	}
}
