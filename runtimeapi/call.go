package runtimeapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/confirm"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/observe"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/secret"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/send"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/tool"
)

const progressInterval = time.Second

// invoke is the one path of every call to the API: check, build, confirm, authorize, send, shape.
func (v *view) invoke(ctx context.Context, in *invocation, op *catalog.Operation, arguments string) *mcp.CallToolResult {
	s, p := v.server, v.prepare(op)
	checked, err := p.checker.Check(arguments)
	if err != nil {
		return s.failure(err)
	}
	call := &Call{Operation: op, Caller: in.caller, Arguments: checked.Values.String()}
	if strings.Contains(call.Arguments, secret.Mask) {
		return result.Failure("Nothing was sent: an argument holds " + secret.Mask + ", which stands for a hidden credential. Leave that value out.")
	}

	ctx, cancel := context.WithTimeoutCause(ctx, s.options.Timeout, timeoutError(s.options.Timeout))
	defer cancel()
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
	shaping := result.Call{Operation: op, Checker: p.checker, Layout: p.layout, Values: checked.Values, URL: call.Request.URL, MaxBytes: s.options.MaxResult}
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
		Arguments: values, Caller: in.caller.Subject + "\n" + in.caller.Header.Get(s.options.UserHeader),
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
		return result.Failure("Nothing was sent: this call needs the user's confirmation, and this client cannot ask for it (it lacks elicitation). Tell the user.")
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
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: seconds, Message: "Waiting for the API"})
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}

// send is the innermost Handler.
func (s *Server) send(ctx context.Context, call *Call) (*Result, error) {
	op := call.Operation
	plan := send.Plan{Read: op.Effect == catalog.Read}
	if plan.Read && !strings.Contains(call.Arguments, `"`+tool.SkipArgument(op)+`":`) {
		plan.Enough = s.options.MaxResult
	}
	for renewed := false; ; renewed = true {
		var err error
		if plan.Grant, err = s.authorize(ctx, call); err != nil {
			return nil, fmt.Errorf("nothing was sent: %w", err)
		}
		reply, err := s.sender.Do(ctx, call.Request, plan)
		if err != nil {
			text, _ := plan.Grant.Secrets.Hide(err.Error())
			return nil, errors.New(text)
		}
		if reply.Status != http.StatusUnauthorized || !plan.Grant.Expire() || !plan.Read || renewed {
			return result.Decode(reply, op.Output != "", plan.Grant.Secrets), nil
		}
	}
}

// authorize never falls back from a caller's own credential to the operator's.
func (s *Server) authorize(ctx context.Context, call *Call) (credential.Grant, error) {
	op, server := call.Operation, call.Request.URL
	if s.options.Credential != nil {
		if token, err := s.options.Credential(ctx, call); err != nil {
			return credential.Grant{}, err
		} else if token != "" {
			return s.credentials.Personal(op, server, token)
		}
	}
	switch header := s.options.UserHeader; {
	case header != "" && call.Caller.Header.Get(header) == "" && !op.Anonymous:
		return credential.Grant{}, fmt.Errorf("this server calls the API with each user's own credential, which their client must send in the %s header", header)
	case header != "":
		return s.credentials.Personal(op, server, call.Caller.Header.Get(header))
	case s.options.Exchange.URL != "":
		return s.credentials.Exchanged(ctx, op, server, call.Caller.Token())
	}
	return s.credentials.Shared(ctx, op, server)
}

func (s *Server) credentialAdvice(op *catalog.Operation) string {
	if o := s.options; o.Credential != nil || o.UserHeader != "" || o.Exchange.URL != "" {
		return "The API refused the user's credential. Tell them."
	}
	return s.credentials.Advice(op)
}
