package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// Settings is what a server's flags and their variables set. Make one with [NewSettings], parse its Flags, and then Serve.
type Settings struct {
	// Flags are the server's flags. Add them to a command's own.
	Flags *pflag.FlagSet

	options   runtimeapi.Options
	listening runtimeapi.Listening
	headers   []string
	log       string
	scripts   string
	// loginArguments name the document to the login and serve commands, in a program that was not generated from it.
	loginArguments []string
	// environment is as os.Environ returns it, or nil if the variables come from elsewhere.
	environment []string
}

// NewSettings returns a server's flags, whose defaults are those in options. A flag wins over its variable, and that over options.
func NewSettings(options runtimeapi.Options) *Settings {
	s := &Settings{Flags: NewFlagSet(), options: options.WithDefaults()}
	if options.Getenv == nil {
		s.environment = os.Environ()
	}
	f := s.Flags
	o := &s.options
	o.NameFlags = true
	text := func(value *string, name, usage string) { f.StringVar(value, name, *value, usage) }
	list := func(value *[]string, name, usage string) { f.StringSliceVar(value, name, *value, usage) }
	number := func(value *int, name, usage string) { f.IntVar(value, name, *value, usage) }

	text(&o.BaseURL, "base-url", "the API's `URL`; if it has no path, the path of the document's server is kept")
	text(
		(*string)(&o.Mode),
		"mode",
		fmt.Sprintf(
			"how tools are offered: the `mode` direct or search, or auto to use search above %d operations",
			runtimeapi.MostDirectTools,
		),
	)
	list(&o.Toolsets, "toolsets", "serve only the toolsets with these `names`")
	f.BoolVar(&o.ReadOnly, "read-only", o.ReadOnly, "serve only operations that change nothing")
	text((*string)(&o.Checks), "checks", "`how` arguments are checked: auto, or strict to refuse _unchecked")
	text((*string)(&o.Confirm), "confirm", "`when` to ask before an irreversible call: auto, require or off")
	s.scripts = "on"
	if o.NoScripts || o.Scripts == nil {
		s.scripts = "off"
	}
	text(&s.scripts, "scripts", "`whether` a model may run scripts: on or off")
	f.DurationVar(&o.Timeout, "timeout", o.Timeout, "the most time for one call, including its retries")
	number(&o.MaxResult, "max-result", "the most `bytes` of text in a result; a longer reply is cut")
	number(&o.MaxReply, "max-reply", "the most `bytes` to read of one reply, after decompression")
	number(&o.MaxRequest, "max-request", "the most `bytes` in one message from a client")
	number(&o.MaxInFlight, "max-in-flight", "the most `calls` that run at the same time")
	number(&o.MaxMemory, "max-memory", "the most `bytes` of memory for all requests, replies and held replies together")
	f.Float64Var(
		&o.RateLimit,
		"rate-limit",
		o.RateLimit,
		"the most `calls` a second per caller, with bursts of ten times that; 0 is no limit",
	)
	list(&o.RedirectHosts, "redirect-host", "other `hosts` to which a read may be redirected")
	text(&o.Files, "files", "the only `folder` that uploads may read by path, and _save may write to")
	f.StringArrayVar(&s.headers, "header", nil, "send this `'Name: value'` with every call; may be repeated")
	text(&o.AWS.Service, "aws-service", "sign requests for the AWS service of this `name`, such as execute-api")
	text(&o.AWS.Region, "aws-region", "AWS `region` to sign for, if the API's host names none")
	text(&o.LoginFolder, "login-folder", "`folder` of stored logins (default: openapi2mcp in the user's configuration folder)")
	text(&o.TLS.CAFile, "ca-file", "PEM `file` of further authorities to trust")
	text(&o.TLS.CertFile, "client-cert", "PEM `file` of a client certificate for the API")
	text(&o.TLS.KeyFile, "client-key", "PEM `file` of that certificate's key")
	f.StringVar(&s.log, "log", "auto", "`when` to log each call: on, off, or auto to log only when serving HTTP")

	text(&s.listening.Address, "http", "serve HTTP at /mcp on this `address`, in place of stdio; a port alone listens only on loopback")
	text(&s.listening.CertFile, "tls-cert", "PEM `file` of this server's certificate")
	text(&s.listening.KeyFile, "tls-key", "PEM `file` of this server's key")
	f.DurationVar(&s.listening.DrainDelay, "drain-delay", 500*time.Millisecond, "how long to go on serving after SIGTERM while not ready")
	text(&o.Access.Token, "inbound-token", "bearer `token` that callers must present; a variable keeps it off the command line")
	text(&o.Access.Issuer, "oidc-issuer", "accept access tokens from the provider at this `URL`")
	text(&o.Access.PublicURL, "public-url", "`URL` at which clients reach /mcp; access tokens must have it as their audience")
	list(&o.Access.Audiences, "oidc-audience", "further `audiences` to accept, such as an Entra application's client ID")
	text(&o.Access.Scope, "oidc-scope", "`scope` that a token needs for every tool")
	text(&o.Access.ReadScope, "oidc-read-scope", "`scope` that is enough for reads")
	text(&o.Access.Role, "oidc-role", "`role` that an application needs for every tool (default: the value of --oidc-scope)")
	text(&o.Access.ReadRole, "oidc-read-role", "`role` that is enough for reads (default: the value of --oidc-read-scope)")
	f.BoolVar(&o.Access.NoAuth, "no-auth", o.Access.NoAuth, "listen beyond loopback with no authentication")
	list(&o.Access.Hosts, "allowed-host", "further `hosts` to accept in a request's Host header")
	list(&o.Access.Origins, "allowed-origin", "`origins` of web pages that may call this server")
	text(&o.StateKey, "state-key", "`secret` that signs approvals, the same on all replicas; a variable keeps it off the command line")
	text(&o.UserHeader, "user-header", "`header` in which each caller sends their own API credential")
	list(&o.ForwardHeaders, "forward-header", "`headers` to pass on from each caller to the API")
	text(&o.Exchange.URL, "exchange-url", "trade each caller's token for an API token at this `URL`")
	text(&o.Exchange.Audience, "exchange-audience", "`audience` to ask for at --exchange-url")
	list(&o.Exchange.Scopes, "exchange-scope", "`scopes` to ask for at --exchange-url")
	f.VisitAll(func(flag *pflag.Flag) {
		if isSecret(flag) {
			flag.DefValue = "" // help must not show what code has set
		}
	})
	return s
}

// isSecret reports whether a flag's value is one secret, which its variable's _FILE twin may supply.
func isSecret(flag *pflag.Flag) bool { return flag.Name == "inbound-token" || flag.Name == "state-key" }

// resolve completes the flags from their variables, and returns the options.
func (s *Settings) resolve(c *catalog.Catalog) (runtimeapi.Options, error) {
	env := &credential.Environment{Getenv: s.options.Getenv}
	faults := []error{s.checkVariableNames(c), s.readVariables(c, env)}

	options := s.options
	options.LoginFolder = s.loginFolder()
	options.LoginCommand = s.loginCommand(c)
	if options.RateLimit == 0 {
		options.RateLimit = -1 // the flag's "off" is the option's "default"
	}
	switch s.log {
	case "auto":
		options.LogCalls = options.LogCalls || s.listening.Address != ""
	case "on", "off":
		options.LogCalls = s.log == "on"
	default:
		faults = append(faults, fmt.Errorf("--log must be auto, on or off, not %q", s.log))
	}
	options.NoScripts = s.scripts == "off"
	if s.scripts != "on" && s.scripts != "off" {
		faults = append(faults, fmt.Errorf("--scripts must be on or off, not %q", s.scripts))
	} else if s.scripts == "on" && options.Scripts == nil {
		faults = append(faults, errors.New("--scripts cannot be on, as this server was generated without scripts"))
	}
	var err error
	options.Headers, err = withHeaders(options.Headers, s.headers)
	faults = append(faults, err, options.Validate())
	if err := errors.Join(faults...); err != nil {
		return options, usageError{err}
	}
	return options, env.Err()
}

// withHeaders returns a copy of header with the values of --header added.
func withHeaders(header http.Header, lines []string) (http.Header, error) {
	header = header.Clone()
	if header == nil {
		header = http.Header{}
	}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		hasName := found && name != "" && !strings.ContainsAny(name, " \t")
		if !hasName || strings.ContainsAny(line, "\r\n") {
			return header, errors.New("--header must be written 'Name: value'")
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}
