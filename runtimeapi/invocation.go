package runtimeapi

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/observe"
)

// invocation is one use of a tool, by a client or by Go code. It is one line in the log.
type invocation struct {
	// request is the client's own, or that of the tool on whose behalf this call is made. It carries any answer to a question.
	request *mcp.CallToolRequest
	caller  inbound.Caller
	consent consent
	// handlerRun is set if the call is made by a handler that a question would run again.
	handlerRun *handlerRun
	// waitsForRate says that the call waits for the rate limit in place of being refused, and takes no place in flight.
	waitsForRate bool
	// isNested says that another invocation is waiting for this one.
	isNested bool
	// usesCallersShare says that the caller has put a share of memory in the context for this call, and releases it.
	usesCallersShare bool
	record           observe.Record
}

// invocationKey finds, in a handler's context, the invocation of its tool.
type invocationKey struct{}

func (s *Server) newInvocation(ctx context.Context, request *mcp.CallToolRequest) *invocation {
	return &invocation{request: request, caller: inbound.CallerOf(ctx, request.Extra, s.users())}
}

// nested returns an invocation for a call that is made on behalf of this one.
func (in *invocation) nested() *invocation {
	return &invocation{request: in.request, caller: in.caller, consent: in.consent, handlerRun: in.handlerRun, isNested: true}
}

// admitted describes a call to admit.
type admitted struct {
	tool      string
	effect    Effect
	arguments string
}

// admit runs work within the server's limits, survives its panic, and records it.
func (s *Server) admit(ctx context.Context, in *invocation, call admitted, work func(context.Context) error) (err error) {
	in.record = observe.Record{Tool: call.tool, Effect: call.effect, Caller: in.caller.Name(), Outcome: observe.Limited, Began: time.Now()}
	defer s.observe(ctx, &in.record)

	if in.waitsForRate {
		err = s.gate.Wait(ctx, in.record.Caller)
	} else if err = s.gate.Enter(in.record.Caller); err == nil {
		defer s.gate.Leave()
	}
	if err != nil {
		return notSent(err)
	}
	// A call over HTTP comes with the share that its request was read into.
	if memory.ShareOf(ctx) == nil || in.isNested && !in.usesCallersShare {
		share := s.memory.NewShare()
		defer share.Release()
		if err := in.takeMemory(ctx, share, len(call.arguments)*memory.RequestCost); err != nil {
			return notSent(err)
		}
		ctx = memory.WithShare(ctx, share)
	}
	ctx, release := inbound.WithClientCancel(ctx)
	defer release()

	in.record.Outcome = observe.Failed
	defer s.recoverInto(&err, call.tool)
	err = s.nameSettingsIn(work(ctx))
	in.record.Outcome = outcomeOf(err)
	return err
}

// takeMemory does not let a client's own call wait: its arguments are already in memory, and more calls could pile up behind it.
func (in *invocation) takeMemory(ctx context.Context, share *memory.Share, bytes int) error {
	if in.waitsForRate {
		return share.Grow(ctx, bytes)
	}
	if err := share.TryGrow(bytes); err != nil {
		return fmt.Errorf("%w. Try again shortly", err)
	}
	return nil
}

func outcomeOf(err error) observe.Outcome {
	switch {
	case err == nil:
		return observe.Succeeded
	case asksForInput(err):
		return observe.Asked
	}
	return observe.Failed
}

// pendingIn returns the question that err stands for, or nil.
func pendingIn(err error) *confirm.Pending {
	var pending *confirm.Pending
	errors.As(err, &pending)
	return pending
}

// recoverInto turns a panic into an error. It must itself be deferred.
func (s *Server) recoverInto(err *error, tool string) {
	problem := recover()
	if problem == nil {
		return
	}
	cause, _ := s.credentials.Secrets().Hide(fmt.Sprint(problem))
	s.options.Logger.Error("a call panicked", "tool", tool, "cause", cause, "stack", string(debug.Stack()))
	*err = &Error{Delivery: Unknown, Err: errors.New(
		"the server failed on this call. If it was a write, its outcome is unknown: check with a read before you repeat it")}
}

func (s *Server) observe(ctx context.Context, record *observe.Record) {
	if s.options.LogCalls {
		record.Log(ctx, s.options.Logger)
	}
	if metrics := s.metrics.Load(); metrics != nil {
		metrics.Count(record)
	}
}
