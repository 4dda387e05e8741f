// Package send carries a request to the API and reads the reply. It retries
// only reads, and follows only redirects that are safe.
package send

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

const (
	readTries    = 3
	firstBackoff = 100 * time.Millisecond
)

// Sender sends the requests of one server.
type Sender struct {
	API           http.RoundTripper
	Elsewhere     http.RoundTripper // reaches RedirectHosts, with no client certificate
	RedirectHosts []string
	MaxReply      int // decoded bytes
}

// Plan says how one request is to be sent.
type Plan struct {
	Read  bool // the request changes nothing, so it may be repeated
	Grant credential.Grant
	// Enough is the length at which a stream that is still running may be left; 0 is never.
	Enough int
}

// Do sends request, and gives a reply for every status. Its error is an *Error.
func (s *Sender) Do(ctx context.Context, request *http.Request, plan Plan) (*Response, error) {
	if err := rewindable(request); err != nil {
		return nil, NotSent(err, plan.Grant.Secrets)
	}
	response, err := s.retry(request.WithContext(ctx), plan)
	if err != nil {
		var fault *connectionFault
		text, _ := plan.Grant.Secrets.Hide(err.Error())
		return nil, &Error{NotSent: errors.As(err, &fault) && fault.notSent(), text: text, cause: err}
	}
	return response, nil
}

func (s *Sender) retry(request *http.Request, plan Plan) (*Response, error) {
	ctx := request.Context()
	for try := 1; ; try++ {
		reply, err := s.follow(request, plan)
		wait, again := backoff(try, reply, err)
		if deadline, limited := ctx.Deadline(); !plan.Read || !again || limited && time.Until(deadline) <= wait {
			return reply, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply, err
		}
	}
}

// rewindable takes the length and the copies of the body from Body itself, which middleware may have replaced.
func rewindable(request *http.Request) error {
	if request.Body == nil || request.Body == http.NoBody {
		request.GetBody, request.ContentLength = nil, 0
		return nil
	}
	var content bytes.Buffer
	_, err := io.Copy(&content, request.Body)
	request.ContentLength = int64(content.Len())
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content.Bytes())), nil }
	request.Body, _ = request.GetBody()
	return err
}

func backoff(try int, reply *Response, err error) (time.Duration, bool) {
	if try >= readTries {
		return 0, false
	}
	wait := firstBackoff << (try - 1)
	wait += rand.N(wait)
	if err != nil {
		var fault *connectionFault
		var untrusted *tls.CertificateVerificationError
		return wait, errors.As(err, &fault) && !errors.As(err, &untrusted)
	}
	switch reply.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		if seconds, err := strconv.ParseUint(reply.Header.Get("Retry-After"), 10, 31); err == nil {
			return time.Duration(seconds) * time.Second, true
		}
		if date, err := http.ParseTime(reply.Header.Get("Retry-After")); err == nil {
			return time.Until(date), true
		}
		return wait, true
	}
	return 0, false
}

// once makes one exchange with a copy of request, so that the original never holds a credential.
func (s *Sender) once(transport http.RoundTripper, original *http.Request, plan Plan) (*Response, error) {
	request := original.Clone(original.Context())
	plan.Grant.Apply(request)
	if original.GetBody != nil {
		request.Body, _ = original.GetBody() // rewindable's cannot fail
	}
	if !plan.Read {
		forbidResend(request)
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, newConnectionFault(request, err, plan.Read)
	}
	defer response.Body.Close()
	reply, err := s.read(response, plan)
	if err != nil && plan.Read && !reply.Stream() {
		return nil, newConnectionFault(request, err, true)
	}
	if err != nil {
		reply.Incomplete = "The reply broke off, and more was coming: " + cause(request, err).Error() + "."
	}
	return reply, nil
}

// forbidResend stops net/http from repeating a write when a reused connection drops.
// It repeats what has an Idempotency-Key or a safe method, unless it cannot rewind the body.
func forbidResend(request *http.Request) {
	if request.ContentLength > 0 {
		request.GetBody = nil
		return
	}
	switch request.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY":
		request.Body, request.GetBody = io.NopCloser(strings.NewReader("")), nil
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
