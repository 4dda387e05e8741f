package runtimeapi

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// send is the innermost Handler. Its error is a *send.Error.
func (s *Server) send(ctx context.Context, call *Call) (*Result, error) {
	credentials, err := s.credentials.For(ctx, s.credentialCall(call))
	if err != nil {
		return nil, send.NotSent(err, s.credentials.Secrets())
	}
	plan := send.Plan{Read: call.Operation.Effect == catalog.Read, Credentials: credentials}
	if plan.Read {
		plan.Enough = call.enough
	}
	response, err := s.sender.Do(ctx, call.Request, plan)
	if err != nil {
		return nil, err
	}
	redacts := call.Operation.Redact != nil
	answer := reply.Decode(response, call.Operation.Output != "" || redacts, credentials.Secrets())
	if redacts {
		answer.Redact(ctx, call.Operation.Redact)
	} else if call.original != nil {
		body, _ := credentials.Secrets().Hide(response.Body)
		*call.original = originalBody{body: body, data: answer.Data}
	}
	return (*Reply)(answer), nil
}

// credentialCall returns what the choice of a call's credentials depends on.
func (s *Server) credentialCall(call *Call) credential.Call {
	described := credential.Call{
		Operation:    call.Operation,
		URL:          call.Request.URL,
		CallerHeader: call.Caller.Header,
		CallerToken:  call.Caller.Token(),
	}
	if s.options.Credential != nil {
		described.Token = func(ctx context.Context) (string, error) { return s.options.Credential(ctx, call) }
	}
	return described
}

// WaitForRefreshes returns when no OAuth 2 refresh token is being traded for the next one, which would be lost if the
// process ended first. ServeStdio and ListenAndServe call it. A program that uses neither should call it before it exits.
func (s *Server) WaitForRefreshes() { s.credentials.WaitForRefreshes() }

// usesCallersCredentials reports whether calls may carry each caller's own credential in place of the operator's.
func (s *Server) usesCallersCredentials() bool {
	return s.options.Credential != nil || s.options.UserHeader != "" || s.options.Exchange.URL != ""
}

// credentialAdvice says what to do if op's reply refuses the credential, or finds that it lacks a scope.
func (s *Server) credentialAdvice(op *catalog.Operation, answer *reply.Reply) string {
	const refusedUser = "The API refused the user's credential. Tell them."
	scope, lacksScope := result.MissingScope(answer)
	switch {
	case lacksScope:
		return s.credentials.ScopeAdvice(op, scope)
	case answer.Status != http.StatusUnauthorized:
		return ""
	case s.options.Credential != nil:
		return refusedUser
	case s.usesCallersCredentials():
		return s.credentials.RepeatAdvice(op) + refusedUser
	}
	return s.credentials.RepeatAdvice(op) + s.credentials.Advice(op)
}

// loginConfig says where the person's stored login is, if this server may use one.
func (s *Server) loginConfig() credential.LoginConfig {
	if s.options.LoginFolder == "" || s.usesCallersCredentials() {
		return credential.LoginConfig{}
	}
	server, err := request.MainServerURL(s.catalog, s.options.BaseURL)
	if err != nil {
		return credential.LoginConfig{} // the login command fails in the same way, so there can be no login
	}
	command := s.options.LoginCommand
	if len(command) == 0 {
		command = []string{s.catalog.Binary(), "login"}
	}
	return credential.LoginConfig{Folder: s.options.LoginFolder, Server: server, Command: command}
}

// connect sets up the ways to the API, and its credentials.
func (s *Server) connect() error {
	o := s.options
	api, err := send.NewTransport(send.TLS(o.TLS))
	if err != nil {
		return err
	}
	elsewhere := api.Clone()
	elsewhere.TLSClientConfig.Certificates = nil
	s.sender = &send.Sender{
		API:           send.Direct(api),
		Elsewhere:     elsewhere,
		RedirectHosts: o.RedirectHosts,
		MaxReply:      o.MaxReply,
		AcceptGzip:    o.HTTPClient == nil && o.APIHandler == nil,
	}
	if o.HTTPClient != nil {
		s.sender.API = send.Through(o.HTTPClient)
	}
	tokenClient := &http.Client{Transport: s.sender.API, CheckRedirect: send.NoRedirect}
	if o.APIHandler != nil {
		s.sender.API = send.InProcess(o.APIHandler)
	}

	s.credentials, err = credential.NewStore(credential.Config{
		Catalog:        s.catalog,
		Getenv:         o.Getenv,
		Headers:        o.Headers,
		UserHeader:     o.UserHeader,
		ForwardHeaders: o.ForwardHeaders,
		AWS:            o.AWS.config(o.BaseURL),
		Exchange:       credential.Exchange(o.Exchange),
		Login:          s.loginConfig(),
		PlainHTTP:      o.BaseURL != "" || o.APIHandler != nil,
		Client:         tokenClient,
		Logger:         o.Logger,
	})
	if err != nil {
		return err
	}
	sendsCredentials := s.credentials.Holds() || len(o.ForwardHeaders) > 0 || s.usesCallersCredentials()
	if sendsCredentials && o.APIHandler == nil {
		o.Logger.Info("credentials go to the API", "hosts", s.origins())
	}
	return nil
}

// origins returns the scheme and host of each server of the API.
func (s *Server) origins() []string {
	origins := map[string]bool{}
	for _, server := range s.servers {
		origins[server.Scheme+"://"+server.Host] = true
	}
	return slices.Sorted(maps.Keys(origins))
}
