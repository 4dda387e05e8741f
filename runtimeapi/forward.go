package runtimeapi

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// send is the innermost Handler. Its error is a *send.Error.
func (s *Server) send(ctx context.Context, call *Call) (*Result, error) {
	op := call.Operation
	plan := send.Plan{Read: op.Effect == catalog.Read}
	if plan.Read {
		plan.Enough = call.enough
	}
	for renewed := false; ; renewed = true {
		var err error
		if plan.Grant, err = s.authorize(ctx, call); err != nil {
			return nil, send.NotSent(err, s.credentials.Secrets())
		}
		response, err := s.sender.Do(ctx, call.Request, plan)
		if err != nil {
			return nil, err
		}
		if response.Status != http.StatusUnauthorized || !plan.Grant.Expire() || !plan.Read || renewed {
			return reply.Decode(response, op.Output != "", plan.Grant.Secrets), nil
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
		return credential.Grant{}, fmt.Errorf(
			"this server calls the API with each user's own credential, which their client must send in the %s header", header)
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

// connect sets up the ways to the API, and its credentials.
func (s *Server) connect() error {
	o := s.options
	api, err := send.NewTransport(o.TLS)
	if err != nil {
		return err
	}
	elsewhere := api.Clone()
	elsewhere.TLSClientConfig.Certificates = nil
	s.sender = &send.Sender{API: api, Elsewhere: elsewhere, RedirectHosts: o.RedirectHosts, MaxReply: o.MaxReply}
	if o.HTTPClient != nil {
		s.sender.API = send.Through(o.HTTPClient)
	}
	tokenClient := &http.Client{Transport: s.sender.API, CheckRedirect: send.NoRedirect}
	if o.APIHandler != nil {
		s.sender.API = send.InProcess(o.APIHandler)
	}

	s.credentials, err = credential.NewStore(credential.Config{
		Catalog: s.catalog, Getenv: o.Getenv, Headers: o.Headers, Client: tokenClient, Logger: o.Logger,
		PlainHTTP: o.BaseURL != "" || o.APIHandler != nil, Exchange: o.Exchange,
	})
	if err == nil && o.APIHandler == nil && (s.credentials.Holds() || o.Credential != nil || o.UserHeader != "") {
		hosts := map[string]bool{}
		for _, server := range s.servers {
			hosts[server.Scheme+"://"+server.Host] = true
		}
		o.Logger.Info("credentials go to the API", "hosts", slices.Sorted(maps.Keys(hosts)))
	}
	return err
}
