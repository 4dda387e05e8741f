package runtimeapi

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/observe"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// This file is the one path of every call to the API: check, build, confirm, send.
// It ends in a whole Reply or an *Error. Shaping a reply for a model comes after it.

// preparedOperation is an operation with what all its calls share.
type preparedOperation struct {
	*catalog.Operation
	checker *arguments.Checker
	builder request.Builder
	layout  *result.Layout
}

// prepare returns the preparedOperation, which is made at the operation's first call.
func (s *Server) prepare(op *catalog.Operation) *preparedOperation {
	if known, found := s.prepared.Load(op); found {
		return known.(*preparedOperation)
	}
	checker := arguments.NewChecker(op, s.decoder)
	checker.Strict = checker.Strict || s.options.Checks == ChecksStrict
	builder := request.Builder{
		Operation: op,
		Decoder:   s.decoder,
		Server:    s.servers[s.catalog.ServerOf(op)],
		Schemes:   s.catalog.Schemes,
		Files:     s.files,
	}
	fresh := &preparedOperation{Operation: op, checker: checker, builder: builder, layout: result.NewLayout(op.Output)}
	known, _ := s.prepared.LoadOrStore(op, fresh)
	return known.(*preparedOperation)
}

// namedCall is an operation with its JSON arguments, not yet checked.
type namedCall struct {
	op        *catalog.Operation
	arguments string
	author    author
	// allPages is set if the caller goes on to the last page, so that it may be sent to one that turns out not to exist.
	allPages *paging.FirstPages
}

// checkedCall is a call whose arguments have passed their check.
type checkedCall struct {
	op       *preparedOperation
	values   rawjson.Object
	notes    []string           // what the model should know of the repairs to its arguments
	request  *http.Request      // nil until it is built
	enough   int                // as in Call
	original *originalBody      // as in Call
	allPages *paging.FirstPages // as in namedCall
}

// author is who wrote a call's arguments.
type author int

const (
	// byJavaScript is a host or a script, either of which may have rounded a large integer.
	byJavaScript author = iota
	byGo
)

// check reads and repairs the JSON arguments of a call.
func (s *Server) check(ctx context.Context, call namedCall) (*checkedCall, error) {
	prepared := s.prepare(call.op)
	check := prepared.checker.Check
	if call.author == byGo {
		check = prepared.checker.CheckExact
	}
	checked, err := check(ctx, call.arguments)
	if err != nil {
		return nil, notSent(err)
	}
	for _, argument := range checked.Values {
		if strings.Contains(argument.Value, secret.Mask) {
			return nil, notSent(
				errors.New("an argument holds " + secret.Mask + ", which stands for a hidden credential. Leave that value out"),
			)
		}
	}
	return &checkedCall{op: prepared, values: checked.Values, notes: checked.Notes, allPages: call.allPages}, nil
}

// build makes the call's request.
func (c *checkedCall) build(ctx context.Context) (err error) {
	if c.request, err = c.op.builder.Build(ctx, c.values); err != nil {
		return notSent(err)
	}
	return nil
}

// perform builds, confirms and sends a call. A status of 400 or more is an error.
func (s *Server) perform(ctx context.Context, in *invocation, call *checkedCall) (*Reply, error) {
	if err := call.build(ctx); err != nil {
		return nil, err
	}
	page := s.pagingCall(in, call)
	if err := page.Resume(call.request); err != nil {
		return nil, notSent(err)
	}
	if call.op.Effect == Irreversible {
		if err := s.confirm(in, call.describe()); err != nil {
			return nil, err
		}
	}
	answer, err := s.deliver(ctx, in, call)
	if err != nil {
		return nil, err
	}

	in.record.Status = answer.Status
	answer.Notes = append(call.notes, answer.Notes...)
	if answer.Status >= http.StatusBadRequest && !page.IsPastTheEnd(answer.Status) {
		refusal := (*reply.Reply)(answer)
		text := s.shaper.Refusal(call.op.Operation, refusal, s.credentialAdvice(call.op.Operation, refusal))
		return nil, &Error{Delivery: Answered, Reply: answer, Err: errors.New(text)}
	}
	if instead := findNextPage(ctx, &page, answer); instead != nil {
		other := *call
		other.values = instead
		return s.perform(ctx, in, &other)
	}
	return answer, nil
}

// deliver hands a confirmed call to the middleware, and keeps the account of what has left.
func (s *Server) deliver(ctx context.Context, in *invocation, call *checkedCall) (*Reply, error) {
	header := call.request.Header
	if header["User-Agent"] == nil {
		header["User-Agent"] = []string{s.catalog.Binary()}
	}
	observe.PassTrace(header, in.request.Params.Meta, in.caller.Header)

	writes := call.op.Effect != Read
	if writes {
		if err := in.handlerRun.beginWrite(); err != nil {
			return nil, notSent(err)
		}
	}
	answer, left, failure := s.forward(ctx, &Call{
		Operation: call.op.Operation,
		Caller:    publicCaller(in.caller),
		Arguments: call.values.String(),
		Request:   call.request,
		enough:    call.enough,
		original:  call.original,
	})
	if writes && failure != nil && !left {
		in.handlerRun.cancelWrite()
	}
	if left && call.op.Effect == Irreversible {
		s.logIfUnasked(in)
	}
	if failure != nil {
		return nil, failure
	}
	return answer, nil
}

// withTimeout returns a context that ends when one call has taken too long.
func (s *Server) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.options.Timeout, timeoutError(s.options.Timeout))
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return "the timeout of " + time.Duration(e).String() + " passed"
}

// Unwrap lets errors.Is find context.DeadlineExceeded.
func (timeoutError) Unwrap() error { return context.DeadlineExceeded }
