package runtimeapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptrun"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/setting"
)

// Changes implements scriptrun.Host.
func (j *job) Changes(request scriptrun.Request) bool {
	if request.Function == scriptrun.Held {
		return false
	}
	op, err := j.findOperation(request.Name)
	return err == nil && op.Effect != Read
}

// Answer implements scriptrun.Host.
func (j *job) Answer(ctx context.Context, request scriptrun.Request) scriptrun.Answer {
	// The reply stays in memory until the script has it, which is after the call has ended.
	share := j.view.server.memory.NewShare()
	answer, err := j.answer(memory.WithShare(ctx, share), request)
	answer.Release = share.Release
	if err == nil {
		return answer
	}
	text, _ := j.view.server.credentials.Secrets().Hide(asOneOfMany(err, request.Name).Error())
	answer.Err = errors.New(text)
	var failure *Error
	if errors.As(err, &failure) && failure.Reply != nil {
		answer.Status = failure.Reply.Status
	}
	return answer
}

func (j *job) answer(ctx context.Context, request scriptrun.Request) (scriptrun.Answer, error) {
	if request.Function == scriptrun.Held {
		data, notes, err := j.view.server.shaper.HeldData(&j.in.caller, request.Name)
		j.addNotes(notes...)
		return scriptrun.Answer{Data: data}, err
	}
	op, err := j.findOperation(request.Name)
	if err != nil {
		return scriptrun.Answer{}, err
	}
	if err := j.checkAllowed(ctx, request.Function, op); err != nil {
		return scriptrun.Answer{}, notSent(err)
	}
	call := namedCall{op: op, arguments: request.Arguments}
	if request.Function == scriptrun.Pages {
		call.allPages = &j.firstPages
	}
	isOnlyPlanned := op.Effect == Irreversible || op.Effect == Write && j.arguments.DryRun
	if isOnlyPlanned {
		return scriptrun.Answer{}, j.plan(ctx, call)
	}

	fetched, err := j.send(ctx, call)
	if err != nil {
		return scriptrun.Answer{}, err
	}
	j.addNotes(fetched.Notes...)
	answer := scriptrun.Answer{Data: dataForScript(fetched)}
	if request.Function == scriptrun.Call {
		j.noteUnreadPages(op.Name, fetched.More)
		return answer, nil
	}
	if fetched.More && fetched.Next == "" {
		const message = "%s may have more than it gave, but the arguments of its next page are not known. Use call()"
		return scriptrun.Answer{}, fmt.Errorf(message, op.Name)
	}
	answer.Next = rawjson.QuoteLargeIntegers(fetched.Next)
	return answer, nil
}

func (j *job) checkAllowed(ctx context.Context, function scriptrun.Function, op *Operation) error {
	beyondTool := j.effect != Irreversible && op.Effect != Read && op.Effect != j.effect
	switch {
	case beyondTool && j.saved != nil:
		return fmt.Errorf("its effect is %s, and %s declares only %s. Tell the user", op.Effect, j.saved.Name, j.effect)
	case beyondTool:
		allowing := setting.ScriptIn(ctx).Allowing(string(op.Effect), j.view.server.scriptToolName(op.Effect))
		return fmt.Errorf("the effect of %s is %s, so run this script with %s", op.Name, op.Effect, allowing)
	case function == scriptrun.Pages && !op.Reads():
		return fmt.Errorf("%s changes something, so it has no pages. Use call()", op.Name)
	case op.IsQuery && j.arguments.DryRun && function == scriptrun.Pages:
		return fmt.Errorf("%s counts as a write, so a dry run cannot fetch its pages", op.Name)
	}
	return nil
}

// send makes one call by the ordinary path, and enters a change in the account.
func (j *job) send(ctx context.Context, call namedCall) (*Reply, error) {
	in := j.in.nested()
	in.usesCallersShare = call.op.Effect != Irreversible // Answer has made it; nothing reads the reply of a queued call
	fetched, err := j.view.server.fetchWhole(ctx, in, call)
	if call.op.Effect != Read {
		j.enterInAccount(call, err)
	}
	return fetched, err
}

// enterInAccount records what became of a change whose call has returned err.
func (j *job) enterInAccount(call namedCall, err error) {
	name := call.op.Name
	var failure *Error
	switch {
	case err == nil:
		j.Account.Sent.Add(name, call.summary())
	case !errors.As(err, &failure), failure.Delivery == Unknown:
		j.Account.Unknown.Add(name, call.summary())
	case failure.Delivery == NotSent:
		j.Account.Failed.Add(name, call.summary())
	case failure.Reply.Status >= http.StatusInternalServerError:
		j.Account.Unknown.Add(name, call.summary())
	case failure.Reply.Status >= http.StatusBadRequest:
		j.Account.Failed.Add(name, fmt.Sprintf("status %d for %s", failure.Reply.Status, call.summary()))
	default:
		j.Account.Sent.Add(name, call.summary()) // only its reply is at fault
	}
}

// summary tells a call from the others in an account.
func (call namedCall) summary() string { return call.op.Name + " " + call.arguments }

// dataForScript returns a reply as a script sees it. Bytes take the form of a file argument.
func dataForScript(fetched *Reply) string {
	if fetched.Blob == nil {
		return rawjson.QuoteLargeIntegers(fetched.Data)
	}
	return result.BytesAsJSON(fetched.Blob, fetched.Header.Get("Content-Type"))
}

// noteUnreadPages remembers whether the latest call of an operation left a page unread.
func (j *job) noteUnreadPages(name string, more bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.unreadPages = slices.DeleteFunc(j.unreadPages, func(other string) bool { return other == name })
	if more {
		j.unreadPages = append(j.unreadPages, name)
	}
}
