package send

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// Error is a call that brought no response. Its text has credentials masked.
type Error struct {
	// NotSent is true only when the API is known not to have received the request.
	NotSent bool

	text  string
	cause error
}

// NotSent returns the Error of a request that cause kept from being sent.
func NotSent(cause error, secrets secret.Set) *Error {
	text, _ := secrets.Hide(cause.Error())
	return &Error{NotSent: true, text: text, cause: cause}
}

// Error says what went wrong and what to do next.
func (e *Error) Error() string { return e.text }

// Unwrap returns the cause, whose own text is not masked.
func (e *Error) Unwrap() error { return e.cause }

// connectionFault is an exchange that brought no answer.
type connectionFault struct {
	host  string
	cause error
	read  bool
}

func newConnectionFault(request *http.Request, err error, read bool) *connectionFault {
	return &connectionFault{host: request.URL.Host, cause: cause(request, err), read: read}
}

// cause returns why a request failed, without its URL, which may hold a credential.
func cause(request *http.Request, err error) error {
	if quotesURL := new(url.Error); errors.As(err, &quotesURL) {
		err = quotesURL.Err
	}
	if ended := context.Cause(request.Context()); ended != nil && !errors.Is(err, ended) {
		return ended
	}
	return err
}

func (f *connectionFault) Unwrap() error { return f.cause }

func (f *connectionFault) untrusted() bool {
	var untrusted *tls.CertificateVerificationError
	return errors.As(f.cause, &untrusted)
}

func (f *connectionFault) unreachable() bool {
	var network *net.OpError
	return errors.As(f.cause, &network) && (network.Op == "dial" || network.Op == "proxyconnect")
}

func (f *connectionFault) notReceived() bool {
	return f.untrusted() || f.unreachable() || unprocessed(f.cause)
}

func (f *connectionFault) Error() string {
	switch {
	case f.untrusted():
		return fmt.Sprintf("%s is not trusted: %v. The operator can add an authority with --ca-file", f.host, f.cause)
	case f.unreachable():
		return fmt.Sprintf("%s cannot be reached: %v. Try again later", f.host, f.cause)
	case unprocessed(f.cause):
		return f.host + " turned the request away without processing it. Try again later"
	case f.read:
		return fmt.Sprintf("no whole answer came from %s: %v. This call changes nothing, so it can be tried again", f.host, f.cause)
	}
	return fmt.Sprintf(
		"no answer came from %s: %v. The outcome is unknown: check with a read whether it took effect before you repeat it",
		f.host, f.cause)
}
