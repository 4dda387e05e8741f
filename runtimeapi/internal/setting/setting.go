// Package setting names a server's settings as its operator knows them. The runtime's messages are written with flags,
// such as --base-url. A server that is embedded has no flags, so there they name options, such as Options.BaseURL.
package setting

import (
	"regexp"
	"strings"
)

// Naming is how messages name settings.
type Naming int

// The namings.
const (
	ByFlag Naming = iota
	ByOption
)

// Text returns a message of the runtime's own, with its settings named in this way.
func (n Naming) Text(message string) string {
	if n == ByFlag {
		return message
	}
	return regexp.MustCompile(`\B--confirm off|\B--[a-z]+(-[a-z]+)*`).ReplaceAllStringFunc(message, func(flag string) string {
		if option, known := Options()[flag]; known {
			return option
		}
		return flag
	})
}

// Error is Text for an error in setting a server up. It returns nil for nil.
func (n Naming) Error(err error) error {
	if err == nil || n == ByFlag {
		return err
	}
	return reworded(err, n.Text(err.Error()))
}

// Advice is Error for a call. That error may quote a model or an API, so only its advice for the operator is changed.
func (n Naming) Advice(err error) error {
	if err == nil || n == ByFlag || !strings.Contains(err.Error(), " operator can ") {
		return err
	}
	return reworded(err, regexp.MustCompile(` operator can [^.\n]*`).ReplaceAllStringFunc(err.Error(), n.Text))
}

func reworded(cause error, text string) error {
	if text == cause.Error() {
		return cause
	}
	return &rewordedError{cause, text}
}

type rewordedError struct {
	cause error
	text  string
}

func (e *rewordedError) Error() string { return e.text }

func (e *rewordedError) Unwrap() error { return e.cause }

// Options returns what a Go program writes in place of each flag.
func Options() map[string]string {
	return map[string]string{
		"--allowed-host":      "Options.Access.Hosts",
		"--allowed-origin":    "Options.Access.Origins",
		"--aws-region":        "Options.AWS.Region",
		"--aws-service":       "Options.AWS.Service",
		"--base-url":          "Options.BaseURL",
		"--ca-file":           "Options.TLS.CAFile",
		"--checks":            "Options.Checks",
		"--client-cert":       "Options.TLS.CertFile",
		"--client-key":        "Options.TLS.KeyFile",
		"--confirm":           "Options.Confirm",
		"--confirm off":       "Options.Confirm set to ConfirmOff",
		"--drain-delay":       "Listening.DrainDelay",
		"--exchange-audience": "Options.Exchange.Audience",
		"--exchange-scope":    "Options.Exchange.Scopes",
		"--exchange-url":      "Options.Exchange.URL",
		"--files":             "Options.Files",
		"--forward-header":    "Options.ForwardHeaders",
		"--header":            "Options.Headers",
		"--http":              "Listening.Address",
		"--inbound-token":     "Options.Access.Token",
		"--log":               "Options.LogCalls",
		"--login-folder":      "Options.LoginFolder",
		"--max-in-flight":     "Options.MaxInFlight",
		"--max-memory":        "Options.MaxMemory",
		"--max-reply":         "Options.MaxReply",
		"--max-request":       "Options.MaxRequest",
		"--max-result":        "Options.MaxResult",
		"--mode":              "Options.Mode",
		"--no-auth":           "Options.Access.NoAuth",
		"--oidc-audience":     "Options.Access.Audiences",
		"--oidc-issuer":       "Options.Access.Issuer",
		"--oidc-read-role":    "Options.Access.ReadRole",
		"--oidc-read-scope":   "Options.Access.ReadScope",
		"--oidc-role":         "Options.Access.Role",
		"--oidc-scope":        "Options.Access.Scope",
		"--public-url":        "Options.Access.PublicURL",
		"--rate-limit":        "Options.RateLimit",
		"--read-only":         "Options.ReadOnly",
		"--redirect-host":     "Options.RedirectHosts",
		"--scripts":           "Options.Scripts",
		"--state-key":         "Options.StateKey",
		"--timeout":           "Options.Timeout",
		"--tls-cert":          "Listening.CertFile",
		"--tls-key":           "Listening.KeyFile",
		"--toolsets":          "Options.Toolsets",
		"--user-header":       "Options.UserHeader",
	}
}
