package runtimeapi

import (
	"context"
	"errors"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
)

// consent is how far an invocation has come with asking the person.
type consent int

const (
	undecided consent = iota
	approved
	unasked // nobody could be asked, or the operator has turned asking off
)

// confirm returns nil if irreversible calls may go ahead. If the person has to be asked first, its error holds a *confirm.Pending.
func (s *Server) confirm(in *invocation, calls ...confirm.Call) error {
	if in.consent != undecided {
		return nil
	}
	if s.options.Confirm == ConfirmOff {
		in.consent = unasked
		return nil
	}
	if err := s.decide(in, confirm.Question{Calls: calls, Caller: in.caller.Identity()}); err != nil {
		return notSent(err)
	}
	return nil
}

func (s *Server) decide(in *invocation, question confirm.Question) error {
	switch {
	case in.handlerRun.hasWritten():
		return errQuestionAfterWrite
	case confirm.Answered(in.request):
		if err := s.signer.Verify(question, in.request); err != nil {
			return err
		}
		in.consent = approved
	case s.canAsk(in):
		return in.handlerRun.ask(s.signer.Ask(question))
	case s.options.Confirm == ConfirmRequire:
		return errors.New(
			"this call needs the user's confirmation, and this client cannot ask for it (it lacks elicitation). Tell the user",
		)
	default:
		in.consent = unasked
	}
	return nil
}

func (s *Server) canAsk(in *invocation) bool {
	return s.asksInProcess(in) || confirm.CanAsk(in.request)
}

func (s *Server) asksInProcess(in *invocation) bool {
	return in.request.Session == nil && s.options.Approve != nil
}

// withApproval runs attempt. If that has a question and there is no client to put it, it asks Options.Approve
// and runs attempt again with the answer, as a client would.
func (s *Server) withApproval(ctx context.Context, in *invocation, attempt func() error) error {
	err := attempt()
	pending := pendingIn(err)
	if pending == nil || in.isNested || !s.asksInProcess(in) {
		return err
	}
	yes, err := s.options.Approve(ctx, pending.Message)
	if err != nil {
		return notSent(err)
	}
	in.request = pending.Answer(in.request, yes)
	in.handlerRun = nil
	return attempt()
}

func (s *Server) logIfUnasked(in *invocation) {
	if in.consent == unasked {
		s.options.Logger.Warn("an irreversible call went out, and nobody was asked",
			"tool", in.record.Tool, "caller", in.record.Caller, "confirm", string(s.options.Confirm))
	}
}

// describe returns a call that has been built as the person is to see it.
func (c *checkedCall) describe() confirm.Call {
	described := confirm.Call{
		Tool:      c.op.Name,
		Title:     c.op.Title,
		Target:    c.request.Method + " " + c.request.URL.String(),
		Arguments: c.values,
	}
	for _, argument := range c.op.Arguments {
		if argument.In == catalog.Path {
			described.InTarget = append(described.InTarget, argument.Name)
		}
	}
	return described
}
