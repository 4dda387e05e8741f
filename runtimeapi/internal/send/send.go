// Package send carries a request to the API and reads the response. It repeats a
// write only if the API did not process it, and follows only redirects that are safe.
package send

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// Sender sends the requests of one server. It is safe for concurrent use.
type Sender struct {
	// API reaches the API. It comes from Direct, Through or InProcess.
	API http.RoundTripper
	// Elsewhere reaches RedirectHosts, with no client certificate.
	Elsewhere http.RoundTripper
	// RedirectHosts are the other hosts to which a read may be redirected, such as "cdn.example.com" or "*.example.com".
	RedirectHosts []string
	// MaxReply is the most bytes of a body that are read, after decompression.
	MaxReply int
	// AcceptGzip asks for compressed bodies. Left to ask, net/http would drop any second Content-Encoding header unread.
	AcceptGzip bool

	spareBlocks sync.Pool // for reading bodies
}

// Plan says how one request is to be sent.
type Plan struct {
	// Read says that the request changes nothing, so it may be repeated.
	Read bool
	// Credentials are added to each request to the API, last of all. They must be set.
	Credentials credential.Authorizer
	// Enough is the length at which a stream that is still running may be left. 0 is never.
	Enough int
}

// delivery is the state of one Do.
type delivery struct {
	*Sender
	Plan

	received bool // the API may have received one of the requests
	renewed  bool // a 401 was answered with new credentials
}

// Do sends request, and gives a Response for every status. Its error is an *Error.
// The body that it reads counts against the memory share in ctx, if there is one.
func (s *Sender) Do(ctx context.Context, request *http.Request, plan Plan) (*Response, error) {
	if err := makeRewindable(request); err != nil {
		return nil, NotSent(err, plan.Credentials.Secrets())
	}
	d := &delivery{Sender: s, Plan: plan}
	response, err := d.retry(request.WithContext(ctx))
	if err != nil {
		failure := NotSent(err, plan.Credentials.Secrets())
		failure.NotSent = !d.received
		return nil, failure
	}
	return response, nil
}

// makeRewindable takes the length and the copies of the body from Body itself, which middleware may have replaced.
func makeRewindable(request *http.Request) error {
	var content bytes.Buffer
	if request.Body != nil {
		defer request.Body.Close()
		if _, err := io.Copy(&content, request.Body); err != nil {
			return err
		}
	}
	request.ContentLength = int64(content.Len())
	if content.Len() == 0 {
		request.Body = nil
		request.GetBody = nil
		return nil
	}
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content.Bytes())), nil }
	request.Body, _ = request.GetBody()
	return nil
}

// route is the way to one origin.
type route struct {
	transport   http.RoundTripper
	credentials credential.Authorizer
}

// exchange gets the response from one URL. It asks again if HTTP/2 turned the request away unprocessed,
// if the API turned it away with a challenge to answer, and once for a read whose credentials were refused and can be renewed.
func (d *delivery) exchange(to route, request *http.Request) (*Response, error) {
	for try := 1; ; try++ {
		response, err := d.roundTrip(to, request)
		if err != nil {
			var fault *connectionFault
			turnedAway := errors.As(err, &fault) && unprocessed(fault.cause)
			if turnedAway && try < unprocessedTries && sleep(request.Context(), unprocessedBackoff(try)) {
				continue
			}
			return nil, err
		}
		if response.Status != http.StatusUnauthorized {
			return response, nil
		}
		answers, err := credential.AnswersChallenge(to.credentials, response.Header)
		if err != nil {
			return nil, err
		}
		if answers {
			continue
		}
		renewable := to.credentials.Refused(response.Header)
		if !renewable || !d.Read || d.renewed {
			return response, nil
		}
		d.renewed = true
	}
}

// roundTrip sends a copy of original, so that the original never holds a credential.
func (d *delivery) roundTrip(to route, original *http.Request) (*Response, error) {
	ctx := original.Context()
	request := original.Clone(ctx)
	if original.GetBody != nil {
		request.Body, _ = original.GetBody() // that of makeRewindable cannot fail
	}
	if d.AcceptGzip {
		acceptGzip(request)
	}
	if err := to.credentials.Authorize(request); err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if !d.Read {
		forbidResend(request)
	}

	answer, err := to.transport.RoundTrip(request)
	if err != nil {
		fault := newConnectionFault(request, err, d.Read)
		d.received = d.received || !fault.notReceived()
		return nil, fault
	}
	d.received = true
	defer answer.Body.Close()
	return d.read(request, answer)
}
