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

// MostDirectTools is the number of operations that ModeAuto still lists one by one.
const MostDirectTools = 80

// Options configures a Server. The zero value of each field is a safe default.
type Options struct {
	// BaseURL replaces every server of the document. With no path, it keeps the server's.
	BaseURL string
	// HTTPClient sends the API's requests, in place of a client with the TLS files below.
	HTTPClient *http.Client
	// APIHandler gets the API's requests within this process, in place of any client.
	APIHandler http.Handler
	TLS        TLS
	// RedirectHosts are other hosts to which a read may be redirected. They get no credential.
	RedirectHosts []string
	// Files is the only folder from which uploads may read by path.
	Files string

	Mode     Mode
	Toolsets []string // all, if empty
	ReadOnly bool
	Confirm  Confirm
	// Approve puts a question to the person, for a call that comes from no MCP client. It returns their answer.
	Approve func(ctx context.Context, question string) (bool, error)
	// StateKey signs approvals. Replicas share it; by default it is random.
	StateKey string

	Timeout     time.Duration // of a whole call
	MaxResult   int           // bytes of result text
	MaxReply    int           // decoded bytes read from the API
	MaxRequest  int           // bytes of one message from a client
	MaxInFlight int
	MaxMemory   int
	RateLimit   float64 // calls a second per caller; negative is no limit

	// Getenv reads the variables that hold credentials. The default is os.Getenv.
	Getenv func(name string) string
	// Headers are sent with every call.
	Headers http.Header
	// Credential returns the token for a call, in place of the variables. An empty one leaves it to them.
	Credential func(ctx context.Context, call *Call) (string, error)
	// UserHeader names the header in which each HTTP caller sends a token of their own for the API.
	UserHeader string
	// Exchange trades each caller's MCP token for one to the API.
	Exchange Exchange
	// Access says who may reach Handler.
	Access Access
	// Identify names the user who makes an HTTP request to Handler, for when your own middleware authenticates.
	Identify func(*http.Request) string

	// Middleware wraps each call to the API, the first one outermost.
	Middleware []Middleware
	// Tools are written by hand, and listed beside the generated ones.
	Tools []Tool

	// Logger gets warnings, and a line for each call if LogCalls is set. The default writes JSON to standard error.
	Logger   *slog.Logger
	LogCalls bool
}

// WithDefaults returns o with each unset field at its default.
func (o Options) WithDefaults() Options {
	o.Mode, o.Confirm = cmp.Or(o.Mode, ModeAuto), cmp.Or(o.Confirm, ConfirmAuto)
	o.Timeout = cmp.Or(o.Timeout, 50*time.Second)
	o.MaxMemory = cmp.Or(o.MaxMemory, 256<<20)
	o.MaxResult, o.MaxReply, o.MaxRequest = cmp.Or(o.MaxResult, 40000), cmp.Or(o.MaxReply, 16<<20), cmp.Or(o.MaxRequest, 16<<20)
	o.MaxInFlight, o.RateLimit = cmp.Or(o.MaxInFlight, 512), cmp.Or(o.RateLimit, 100)
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.Logger == nil {
		o.Logger = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	return o
}

// Validate reports the options that are wrong whatever the API, by the names of their flags.
func (o Options) Validate() error {
	var faults []error
	require := func(ok bool, format string, operands ...any) {
		if !ok {
			faults = append(faults, fmt.Errorf(format, operands...))
		}
	}
	require(o.Mode == ModeAuto || o.Mode == ModeDirect || o.Mode == ModeSearch, "--mode must be auto, direct or search, not %q", o.Mode)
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
	return errors.Join(faults...)
}
