package runtimeapi

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/observe"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

const progressInterval = time.Second

// invoke is the one path of every call to the API: check, build, confirm, authorize, send, shape.
func (v *view) invoke(ctx context.Context, in *invocation, op *catalog.Operation, arguments string) *mcp.CallToolResult {
	s, p := v.server, v.prepare(op)
	ctx, cancel := context.WithTimeoutCause(ctx, s.options.Timeout, timeoutError(s.options.Timeout))
	defer cancel()
	checked, err := p.checker.Check(ctx, arguments)
	if err != nil {
		return s.failure(fmt.Errorf("nothing was sent; %w", err))
	}
	call := &Call{Operation: op, Caller: in.caller, Arguments: checked.Values.String()}
	if strings.Contains(call.Arguments, secret.Mask) {
		return result.Failure(
			"Nothing was sent: an argument holds " + secret.Mask + ", which stands for a hidden credential. Leave that value out.")
	}

	if call.Request, err = p.builder.Build(ctx, checked.Values); err != nil {
		return s.failure(fmt.Errorf("nothing was sent: %w", err))
	}
	if op.Effect == catalog.Irreversible {
		if answer := s.confirm(in, call, checked.Values); answer != nil {
			return answer
		}
	}
	if call.Request.Header["User-Agent"] == nil {
		call.Request.Header["User-Agent"] = []string{s.catalog.Binary()}
	}
	observe.PassTrace(call.Request.Header, in.request.Params.Meta, in.caller.Header)

	defer reportProgress(ctx, in.request)()
	shaping := result.Call{
		Operation: op,
		Checker:   p.checker,
		Layout:    p.layout,
		Values:    checked.Values,
		URL:       call.Request.URL,
		MaxBytes:  s.options.MaxResult,
	}
	reply, err := s.forward(ctx, call)
	if err != nil {
		return s.failure(err)
	}
	in.record.Status, reply.Notes = reply.Status, append(checked.Notes, reply.Notes...)
	if reply.Status >= http.StatusBadRequest {
		return shaping.Refusal(reply, s.credentialAdvice(op))
	}
	if s.options.Middleware != nil {
		reply.Compact()
	}
	return shaping.Shape(reply)
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return "the timeout of " + time.Duration(e).String() + " passed"
}

// confirm returns the question for the person, or a refusal, or nil if the call may go ahead.
func (s *Server) confirm(in *invocation, call *Call, values rawjson.Object) *mcp.CallToolResult {
	question := confirm.Question{
		Tool: call.Operation.Name, Title: call.Operation.Title, Target: call.Request.Method + " " + call.Request.URL.String(),
		Arguments: values, Caller: in.caller.Identity(),
	}
	switch {
	case s.options.Confirm == ConfirmOff:
	case confirm.Answered(in.request):
		if err := s.notary.Redeem(question, in.request); err != nil {
			return s.failure(fmt.Errorf("nothing was sent: %w", err))
		}
	case confirm.CanAsk(in.request):
		return s.notary.Ask(question)
	case s.options.Confirm == ConfirmRequire:
		return result.Failure(
			"Nothing was sent: this call needs the user's confirmation, and this client cannot ask for it (it lacks elicitation). Tell the user.",
		)
	}
	return nil
}

// reportProgress tells a client that asked for it how long the call has waited, until stop is called.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil || request.Session == nil {
		return func() {}
	}
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for seconds := 1.0; ; seconds++ {
			select {
			case <-done:
				return
			case <-time.After(progressInterval):
				// Progress is a courtesy: the call goes on without it.
				_ = request.Session.NotifyProgress(ctx,
					&mcp.ProgressNotificationParams{ProgressToken: token, Progress: seconds, Message: "Waiting for the API"})
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}
