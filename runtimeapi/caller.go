package runtimeapi

import (
	"net/http"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
)

// Caller is who makes a call. The zero value is the one local user, as over stdio.
type Caller struct {
	// Subject names the user: as Options.Identify does, or else as the caller's access token does.
	// It is "token" for a caller who is known only by the static token, and empty for one who is not known.
	Subject string
	// Address is the IP address of a caller over HTTP.
	Address string
	// ReadOnly says that the caller's scopes allow only reads.
	ReadOnly bool
	// Header is that of the caller's HTTP request, if any. It holds their credentials.
	Header http.Header
}

func publicCaller(c inbound.Caller) Caller {
	return Caller{Subject: c.Subject, Address: c.Address, ReadOnly: c.ReadOnly, Header: c.Header}
}

// Token returns the bearer token with which the caller reached the server, or "". Never pass it on to the API.
func (c Caller) Token() string { return inbound.Caller{Header: c.Header}.Token() }
