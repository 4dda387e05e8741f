package send

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
)

// net/http sends a request again by itself in cases where the API may have acted on it. This file stops that for writes.

// forbidResend stops net/http from repeating a write, which it does only if it can rewind the body.
// On HTTP/1 it repeats what has a safe method or an Idempotency-Key. For HTTP/2, see also resendGuard.
func forbidResend(request *http.Request) {
	request.GetBody = nil
	switch {
	case request.ContentLength > 0:
	case safeMethod(request.Method):
		request.Body = emptyBody()
	default:
		// An empty body would turn a POST chunked. The keys are looked up only in canonical form.
		for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
			if values := request.Header[name]; values != nil {
				request.Header[strings.ToLower(name)] = values
				delete(request.Header, name)
			}
		}
	}
}

func safeMethod(method string) bool {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY":
		return true
	}
	return false
}

// emptyBody returns a body that net/http cannot tell is empty, and so cannot rewind.
func emptyBody() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

// unprocessed reports whether HTTP/2 promises that the API did not act on a request (RFC 9113, section 8.7):
// the stream was refused, or came after the last one that a GOAWAY accepted. net/http says so only in words.
func unprocessed(err error) bool {
	text := err.Error()
	return strings.Contains(text, "REFUSED_STREAM; received from peer") ||
		strings.Contains(text, "Transport received Server's graceful shutdown GOAWAY") ||
		strings.Contains(text, "Transport received GOAWAY from server")
}

var errStreamEnded = errors.New("the HTTP/2 stream was ended by the API")

// resendGuard stops HTTP/2 from repeating a request that has an unsafe method and no body.
// Up to Go 1.26 it does that after PROTOCOL_ERROR too, which promises nothing.
//
// An empty body from the start would cost the request its Content-Length: 0, which some APIs require.
// So the request gets one only when its headers are being written, too late to change what is sent.
// net/http then returns the reason that it would have repeated the request for, and unprocessed judges that.
// If next passes on a copy of the request, the second attempt is cancelled instead, whatever its reason.
type resendGuard struct{ next http.RoundTripper }

func (g resendGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil || safeMethod(request.Method) {
		return g.next.RoundTrip(request)
	}
	// The caller's cancellation goes through the attempt's lock, as net/http reads the request when it is cancelled.
	caller := request.Context()
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(caller))
	a := &attempt{cancel: cancel}
	a.request = request.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              a.gotConnection,
		WroteHeaderField:     a.wroteHeaderField,
		GotFirstResponseByte: a.gotResponse,
	}))
	a.request.Cancel = nil //nolint:staticcheck // A client's Timeout sets this as well as the context's deadline.
	stop := context.AfterFunc(caller, func() { a.end(context.Cause(caller)) })

	response, err := g.next.RoundTrip(a.request)
	if err != nil {
		stop()
		if errors.Is(err, context.Canceled) && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		a.end(err)
		return nil, err
	}
	response.Body = releaseOnClose{response.Body, func() {
		stop()
		a.end(context.Canceled)
	}}
	return response, nil
}

// attempt watches one request on its way through net/http.
type attempt struct {
	request *http.Request
	cancel  context.CancelCauseFunc

	mu         sync.Mutex
	unanswered bool // sent over HTTP/2
	ended      bool
}

func (a *attempt) wroteHeaderField(name string, _ []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	// Only HTTP/2 has this field.
	if name == ":method" && !a.ended {
		a.unanswered = true
		a.request.Body = emptyBody()
	}
}

func (a *attempt) gotResponse() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.unanswered = false
}

func (a *attempt) gotConnection(httptrace.GotConnInfo) {
	a.mu.Lock()
	again := a.unanswered
	a.mu.Unlock()
	if again {
		a.end(errStreamEnded)
	}
}

func (a *attempt) end(cause error) {
	a.mu.Lock()
	a.ended = true
	a.mu.Unlock()
	a.cancel(cause)
}

// releaseOnClose is a body that calls release when it is closed.
type releaseOnClose struct {
	io.ReadCloser
	release func()
}

func (r releaseOnClose) Close() error {
	defer r.release()
	return r.ReadCloser.Close()
}
