package runtimeapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// Call is a checked and confirmed call on its way to the API, as middleware and Options.Credential see it.
type Call struct {
	// Operation is what is called. Its Name is the tool's.
	Operation *Operation
	// Caller is who makes the call.
	Caller Caller
	// Arguments is a JSON object. Request has already been built from it.
	Arguments string
	// Request may be edited or replaced. Credentials are added after all middleware.
	Request *http.Request

	// enough is the length at which a stream that is still running may be left; 0 is never.
	enough int
	// original, if not nil, gets the reply's body.
	original *originalBody
	// latest is set by the innermost Handler. The context has it too, for middleware that makes a new Call.
	latest *atomic.Pointer[exchange]
}

// Handler makes a call. A reply of any status is a Result; an error reaches the model as a tool error.
type Handler func(ctx context.Context, call *Call) (*Result, error)

// Middleware wraps each call to the API. It can edit the request before it calls next,
// edit the result afterwards, or refuse the call by returning an error without calling next.
//
//	func addNote(next Handler) Handler {
//		return func(ctx context.Context, call *Call) (*Result, error) {
//			result, err := next(ctx, call)
//			if err == nil {
//				result.Notes = append(result.Notes, "Times are in UTC.")
//			}
//			return result, err
//		}
//	}
type Middleware func(next Handler) Handler

// exchange is what came of the innermost Handler, whatever middleware then made of it.
type exchange struct {
	delivery Delivery
	reply    *Reply
}

// exchangeKey finds, in a context, the *atomic.Pointer[exchange] of the call.
type exchangeKey struct{}

// chain returns the Handler that passes a call through the middleware and sends it.
func (s *Server) chain() Handler {
	handler := s.sendAndRecord
	for _, wrap := range slices.Backward(s.options.Middleware) {
		handler = wrap(handler)
	}
	return handler
}

func (s *Server) sendAndRecord(ctx context.Context, call *Call) (*Reply, error) {
	inContext, _ := ctx.Value(exchangeKey{}).(*atomic.Pointer[exchange])
	latest := cmp.Or(call.latest, inContext)
	if latest == nil {
		return nil, notSent(errors.New("middleware must pass on its context or its call"))
	}
	earlier := latest.Swap(&exchange{delivery: Unknown}) // middleware may return before this does
	answer, err := s.send(ctx, call)
	var failure *send.Error
	switch {
	case err == nil:
		latest.Store(&exchange{delivery: Answered, reply: answer})
	case errors.As(err, &failure) && failure.NotSent:
		latest.Store(earlier) // middleware may have sent the call before
		return nil, notSent(err)
	}
	return answer, err
}

// forward sends a call through the middleware. It also reports whether the request may have reached the API.
func (s *Server) forward(ctx context.Context, call *Call) (answer *Reply, left bool, failure *Error) {
	latest := new(atomic.Pointer[exchange])
	call.latest = latest
	answer, err := s.handler(context.WithValue(ctx, exchangeKey{}, latest), call)
	outcome := latest.Load()
	switch {
	case err == nil:
		if s.options.Middleware != nil {
			(*reply.Reply)(answer).Compact()
		}
		return answer, outcome != nil, nil
	case outcome == nil:
		return nil, false, &Error{Delivery: NotSent, Err: err}
	case outcome.delivery == Answered && call.Operation.Effect != Read:
		err = fmt.Errorf("%w (the API had already answered this call with status %d)", err, outcome.reply.Status)
	}
	return nil, true, &Error{Delivery: outcome.delivery, Reply: outcome.reply, Err: err}
}
