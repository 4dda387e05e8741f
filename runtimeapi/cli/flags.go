// Package cli is the command line of a server, whether generated or started by "openapi2mcp serve".
package cli

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// Settings is what a server's flags and their variables set.
type Settings struct {
	// Flags are the server's flags. Add them to a command's own.
	Flags *pflag.FlagSet

	options   runtimeapi.Options
	listening runtimeapi.Listening
	headers   []string
	log       string
}

// NewSettings returns flags whose defaults are those in options.
func NewSettings(options runtimeapi.Options) *Settings {
	s := &Settings{Flags: NewFlagSet(), options: options.WithDefaults()}
	f, o := s.Flags, &s.options
	text := func(value *string, name, usage string) { f.StringVar(value, name, *value, usage) }
	list := func(value *[]string, name, usage string) { f.StringSliceVar(value, name, *value, usage) }
	number := func(value *int, name, usage string) { f.IntVar(value, name, *value, usage) }

	text(&o.BaseURL, "base-url", "the API's `URL`; with no path, it keeps the document's")
	text((*string)(&o.Mode), "mode",
		fmt.Sprintf("`mode`: direct, search, or auto for search above %d operations", runtimeapi.MostDirectTools))
	list(&o.Toolsets, "toolsets", "serve only the toolsets with these `names`")
	f.BoolVar(&o.ReadOnly, "read-only", o.ReadOnly, "serve only operations that change nothing")
	text((*string)(&o.Confirm), "confirm", "`when` to ask before an irreversible call: auto, require or off")
	f.DurationVar(&o.Timeout, "timeout", o.Timeout, "limit on a whole call, retries included")
	number(&o.MaxResult, "max-result", "`bytes` of result text")
	number(&o.MaxReply, "max-reply", "decoded `bytes` read from the API per call")
	number(&o.MaxRequest, "max-request", "`bytes` of one message from a client")
	number(&o.MaxInFlight, "max-in-flight", "`calls` at one time")
	number(&o.MaxMemory, "max-memory", "`bytes` for all requests, replies and held replies together")
	f.Float64Var(&o.RateLimit, "rate-limit", o.RateLimit, "`calls` a second per caller, in bursts of ten times as many; 0 is off")
	list(&o.RedirectHosts, "redirect-host", "other `hosts` to which a read may be redirected")
	text(&o.Files, "files", "the only `folder` that uploads may read by path")
	f.StringArrayVar(&s.headers, "header", nil, "send this `'Name: value'` with every call; may be repeated")
	text(&o.TLS.CAFile, "ca-file", "PEM `file` of further authorities to trust")
	text(&o.TLS.CertFile, "client-cert", "PEM `file` of a client certificate for the API")
	text(&o.TLS.KeyFile, "client-key", "PEM `file` of that certificate's key")
	f.StringVar(&s.log, "log", "auto", "`when` to log each call: on, off, or auto for over HTTP")

	text(&s.listening.Address, "http", "serve HTTP at /mcp on this `address`, not stdio; a port alone is loopback")
	text(&s.listening.CertFile, "tls-cert", "PEM `file` of this server's certificate")
	text(&s.listening.KeyFile, "tls-key", "PEM `file` of this server's key")
	f.DurationVar(&s.listening.DrainDelay, "drain-delay", 500*time.Millisecond, "how long to go on serving after SIGTERM while not ready")
	text(&o.Access.Token, "inbound-token", "`token` that callers must present; prefer its variable")
	text(&o.Access.Issuer, "oidc-issuer", "accept access tokens from the provider at this `URL`")
	text(&o.Access.PublicURL, "public-url", "`URL` of /mcp as clients see it: the tokens' audience")
	text(&o.Access.Scope, "oidc-scope", "`scope` that a token needs for every tool")
	text(&o.Access.ReadScope, "oidc-read-scope", "`scope` that is enough for reads")
	f.BoolVar(&o.Access.NoAuth, "no-auth", o.Access.NoAuth, "listen beyond loopback with no authentication")
	list(&o.Access.Hosts, "allowed-host", "further `hosts` that a request may name")
	list(&o.Access.Origins, "allowed-origin", "web `origins` that may call")
	text(&o.StateKey, "state-key", "`secret` that signs approvals, shared by replicas; prefer its variable")
	text(&o.UserHeader, "user-header", "`header` in which each caller sends their own API credential")
	text(&o.Exchange.URL, "exchange-url", "trade each caller's token for an API token at this `URL`")
	text(&o.Exchange.Audience, "exchange-audience", "`audience` to ask for in that trade")
	list(&o.Exchange.Scopes, "exchange-scope", "`scopes` to ask for in that trade")
	for _, secret := range []string{"inbound-token", "state-key"} {
		f.Lookup(secret).DefValue = "" // help must not show what code has set
	}
	return s
}

// resolve completes the flags from their variables, and returns the options.
func (s *Settings) resolve(c *catalog.Catalog) (runtimeapi.Options, error) {
	env := credential.Environment{Getenv: s.options.Getenv}
	var faults []error
	s.Flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			return
		}
		variable := c.Variable(flag.Name)
		values := env.Getenv(variable)
		if flag.Name == "inbound-token" || flag.Name == "state-key" {
			values = env.Secret(variable)
		}
		for value := range strings.Lines(values) {
			if err := flag.Value.Set(strings.TrimSpace(value)); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", variable, err))
			}
		}
	})

	o := s.options
	if o.RateLimit == 0 {
		o.RateLimit = -1
	}
	if s.log != "auto" && s.log != "on" && s.log != "off" {
		faults = append(faults, fmt.Errorf("--log must be auto, on or off, not %q", s.log))
	}
	o.LogCalls = s.log == "on" || s.log == "auto" && (o.LogCalls || s.listening.Address != "")
	o.Headers = o.Headers.Clone()
	if o.Headers == nil {
		o.Headers = http.Header{}
	}
	for _, header := range s.headers {
		name, value, found := strings.Cut(header, ":")
		if !found || name == "" || strings.ContainsAny(name, " \t") || strings.ContainsAny(header, "\r\n") {
			faults = append(faults, errors.New("--header must be written 'Name: value'"))
		}
		o.Headers.Add(name, strings.TrimSpace(value))
	}
	if err := errors.Join(append(faults, o.Validate())...); err != nil {
		return o, UsageError{err}
	}
	return o, env.Err()
}
