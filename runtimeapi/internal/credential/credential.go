// Package credential chooses the credentials for a call, and adds them to each of its requests.
package credential

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// Authorizer adds credentials to the requests of one call. Each way to sign in to an API is one.
type Authorizer interface {
	// Authorize edits a request that is about to be sent: the first one, each retry, and each redirect within the API.
	// Nothing but the HTTP client changes the request afterwards, and its GetBody gives the body, so it can be signed.
	Authorize(request *http.Request) error
	// Refused is given the header of a 401. It reports whether Authorize would now add other credentials.
	Refused(header http.Header) bool
	// Secrets returns what must be masked in a reply to the requests so far. The caller must not change it.
	Secrets() secret.Set
}

// None returns the Authorizer that adds nothing.
func None() Authorizer { return sequence(nil) }

// sequence runs several Authorizers in order, so one that signs the request belongs last.
type sequence []Authorizer

func (s sequence) Authorize(request *http.Request) error {
	for _, part := range s {
		if err := part.Authorize(request); err != nil {
			return err
		}
	}
	return nil
}

func (s sequence) Refused(header http.Header) bool {
	renewable := false
	for _, part := range s {
		if part.Refused(header) {
			renewable = true
		}
	}
	return renewable
}

func (s sequence) Secrets() secret.Set {
	var all secret.Set
	for _, part := range s {
		all = all.With(part.Secrets())
	}
	return all
}

// IsLoopback reports whether a host name or address, with no port, is this machine's own.
func IsLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback()
	}
	return strings.EqualFold(host, "localhost")
}

// Confidential reports whether what is sent to u is hidden from the network.
func Confidential(u *url.URL) bool { return u.Scheme == "https" || IsLoopback(u.Hostname()) }
