package runtimeapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
)

// Mode is how operations are offered to a model.
type Mode string

// The modes.
const (
	// ModeAuto is ModeSearch above MostDirectTools operations, and else ModeDirect.
	ModeAuto Mode = "auto"
	// ModeDirect lists each operation as a tool.
	ModeDirect Mode = "direct"
	// ModeSearch lists a few tools that find, describe and call the operations.
	ModeSearch Mode = "search"
)

// searches reports whether a number of operations is offered through the search tools.
func (m Mode) searches(operations int) bool {
	return m == ModeSearch || m == ModeAuto && operations > MostDirectTools
}

// Confirm is when a person is asked before an irreversible call.
type Confirm string

// The settings of Confirm.
const (
	// ConfirmAuto asks if the client can be asked.
	ConfirmAuto Confirm = "auto"
	// ConfirmRequire asks, and refuses the call if the client cannot be asked.
	ConfirmRequire Confirm = "require"
	// ConfirmOff never asks.
	ConfirmOff Confirm = "off"
)

// Checks is whether a call may waive the check of its arguments against the document.
type Checks string

// The settings of Checks.
const (
	// ChecksAuto checks each call unless it gives _unchecked, which is for a document that is wrong.
	ChecksAuto Checks = "auto"
	// ChecksStrict checks each call, and refuses _unchecked.
	ChecksStrict Checks = "strict"
)

// MostDirectTools is the number of operations that ModeAuto still lists one by one.
const MostDirectTools = 80

// Options configures a Server. The zero value of each field is a safe default.
type Options struct {
	// BaseURL replaces every server of the document, as in https://api.example.com/v1. With no path, it keeps the server's.
	BaseURL string
	// HTTPClient sends the API's requests, in place of a client that is made from TLS.
	HTTPClient *http.Client
	// APIHandler gets the API's requests within this process, in place of any client.
	APIHandler http.Handler
	// TLS names further authorities to trust, and a client certificate for the API.
	TLS TLS
	// RedirectHosts are other hosts to which a read may be redirected, such as *.example.com. They get no credential.
	RedirectHosts []string
	// Files is the only folder from which uploads may read by path, and to which _save may write.
	Files string

	// Mode is how operations are offered to a model. The default is ModeAuto.
	Mode Mode
	// Toolsets are the names of the toolsets to serve. The default is all of them.
	Toolsets []string
	// ReadOnly serves only the operations and hand-written tools that change nothing.
	ReadOnly bool
	// Checks is whether a call may waive the check of its arguments. The default is ChecksAuto.
	Checks Checks
	// Confirm is when the person is asked before an irreversible call. The default is ConfirmAuto.
	Confirm Confirm
	// Approve asks the person about an irreversible call that comes from no MCP client, and returns their answer.
	// If it is nil, nobody can be asked about such a call.
	Approve func(ctx context.Context, question string) (bool, error)
	// StateKey is a secret of at least 16 characters that signs approvals. Replicas must share it. The default is random.
	StateKey string

	// Timeout limits a whole call, retries included. The default is 50 seconds, as common clients give up after 60.
	Timeout time.Duration
	// MaxResult is the most bytes of text in a result for a model. A longer reply is cut.
	// The default is 39,000, as Gemini CLI wraps a result in tags and then cuts it at 40,000 characters.
	MaxResult int
	// MaxReply is the most bytes that are read of one reply, once decompressed. The default is 16 MiB.
	MaxReply int
	// MaxRequest is the most bytes of one message from a client. The default is 16 MiB.
	MaxRequest int
	// MaxInFlight is the most calls that run at one time. Further ones are refused. The default is 512.
	MaxInFlight int
	// MaxMemory is the bytes that requests, replies and held replies may take together.
	// A call waits for its share, or is refused. The default is 256 MiB.
	MaxMemory int
	// RateLimit is the calls a second that each caller may make, in bursts of ten times as many.
	// The default is 100, and a negative value is no limit.
	RateLimit float64

	// Getenv reads the variables that hold credentials. The default is os.Getenv.
	Getenv func(name string) string
	// Headers are sent with every call.
	Headers http.Header
	// Credential returns the token for a call, in place of the variables. An empty one leaves it to them.
	Credential func(ctx context.Context, call *Call) (string, error)
	// LoginFolder is where the login command stores a person's tokens. A login there is used if no variable holds a
	// credential, and never with Credential, UserHeader or Exchange. The default is to use none; package cli sets it.
	LoginFolder string
	// LoginCommand is the program and arguments that a model asks the person to run. The default is "<prefix>-mcp login".
	LoginCommand []string
	// UserHeader names the header in which each HTTP caller sends a token of their own for the API.
	UserHeader string
	// ForwardHeaders names the headers, such as X-Tenant, that are passed on from each HTTP caller to the API.
	// They are no arguments for a model. A call in which one holds the caller's MCP token is refused.
	ForwardHeaders []string
	// AWS signs requests with AWS Signature Version 4.
	AWS AWS
	// Exchange trades each caller's MCP token for one to the API.
	Exchange Exchange
	// Access says who may reach Server.Handler and Server.ListenAndServe.
	Access Access
	// Identify returns the name of the user who makes an HTTP request, for when your own middleware authenticates.
	// Each user then has their own rate limit, approvals and held replies. It returns "" for a user that it does not know.
	Identify func(*http.Request) string

	// Scripts lets a model run JavaScript that makes many calls. Set it to script.Engine{}.
	// A generated server that has scripts sets it for you.
	Scripts ScriptEngine
	// NoScripts removes the tools that run a model's scripts, even if Scripts is set. Saved scripts stay.
	NoScripts bool

	// Middleware wraps each call to the API, the first one outermost.
	Middleware []Middleware
	// Tools are written by hand, and listed beside the generated ones.
	Tools []Tool

	// Logger gets warnings, and a line for each call if LogCalls is set. The default writes JSON to standard error.
	Logger *slog.Logger
	// LogCalls logs each call's tool, caller, status and duration, and never its arguments.
	LogCalls bool
	// NameFlags makes messages name a setting by its flag, and not by its field here. Package cli sets it.
	NameFlags bool
}

// WithDefaults returns o with each unset field at its default.
func (o Options) WithDefaults() Options {
	o.Mode = cmp.Or(o.Mode, ModeAuto)
	o.Checks = cmp.Or(o.Checks, ChecksAuto)
	o.Confirm = cmp.Or(o.Confirm, ConfirmAuto)
	o.Timeout = cmp.Or(o.Timeout, 50*time.Second)
	o.MaxResult = cmp.Or(o.MaxResult, 39000)
	o.MaxReply = cmp.Or(o.MaxReply, 16<<20)
	o.MaxRequest = cmp.Or(o.MaxRequest, 16<<20)
	o.MaxInFlight = cmp.Or(o.MaxInFlight, 512)
	o.MaxMemory = cmp.Or(o.MaxMemory, 256<<20)
	o.RateLimit = cmp.Or(o.RateLimit, 100)
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.Logger == nil {
		o.Logger = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	return o
}

// Validate reports the options that are wrong whatever the API.
func (o Options) Validate() error {
	var faults []error
	require := func(ok bool, format string, operands ...any) {
		if !ok {
			faults = append(faults, fmt.Errorf(format, operands...))
		}
	}
	require(o.Mode == ModeAuto || o.Mode == ModeDirect || o.Mode == ModeSearch, "--mode must be auto, direct or search, not %q", o.Mode)
	require(o.Checks == ChecksAuto || o.Checks == ChecksStrict, "--checks must be auto or strict, not %q", o.Checks)
	require(o.Confirm == ConfirmAuto || o.Confirm == ConfirmRequire || o.Confirm == ConfirmOff,
		"--confirm must be auto, require or off, not %q", o.Confirm)
	require(o.MaxResult >= result.MinBytes, "--max-result must be at least %d", result.MinBytes)
	require(o.Timeout > 0, "--timeout must be positive")
	require(o.MaxReply > 0 && o.MaxRequest > 0 && o.MaxInFlight > 0, "--max-reply, --max-request and --max-in-flight must be positive")
	require(o.MaxMemory > 0, "--max-memory must be positive")
	require(o.StateKey == "" || len(o.StateKey) >= 16, "--state-key must have at least 16 characters")
	require(http.CanonicalHeaderKey(o.UserHeader) != "Authorization",
		"--user-header cannot be Authorization: the caller's MCP token is never passed to the API")
	if o.Exchange.URL != "" {
		endpoint, err := url.Parse(o.Exchange.URL)
		require(err == nil && credential.Confidential(endpoint), "--exchange-url must be an https URL")
		require(o.UserHeader == "", "--exchange-url cannot go with --user-header")
	}
	for _, t := range o.Tools {
		faults = append(faults, t.validate())
	}
	return o.naming().Error(errors.Join(faults...))
}
