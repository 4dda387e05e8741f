package inbound

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Caller is who makes a call.
type Caller struct {
	// Subject is the subject of the caller's token, "token" for the static one, or empty.
	Subject string
	// Address is the IP address of a caller over HTTP.
	Address string
	// ReadOnly says that the caller's scopes allow only reads.
	ReadOnly bool
	// Header is that of the caller's HTTP request, if any.
	Header http.Header
}

// Name identifies the caller in logs and limits.
func (c Caller) Name() string { return cmp.Or(c.Subject, c.Address, "local") }

// Token returns the bearer token with which the caller reached the server, or "".
func (c Caller) Token() string {
	scheme, token, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

type callerKey struct{}

// CallerOf returns the caller that a Guard admitted, or else the one that the SDK knows from extra.
func CallerOf(ctx context.Context, extra *mcp.RequestExtra) Caller {
	caller, guarded := ctx.Value(callerKey{}).(Caller)
	if !guarded && extra != nil {
		caller.Header = extra.Header
		if extra.TokenInfo != nil {
			caller.Subject = extra.TokenInfo.UserID
		}
	}
	return caller
}
