package send_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

const (
	maxReply = 1 << 20
	password = "correct-horse-battery"
)

// call is one Do. Its zero value is a POST of /x with no body and no credential.
type call struct {
	method string
	url    string
	body   string
	plan   send.Plan
}

func read() call { return call{method: http.MethodGet, plan: send.Plan{Read: true}} }

func (c call) by(ctx context.Context, sender *send.Sender) (*send.Response, error) {
	request, err := http.NewRequestWithContext(ctx,
		cmp.Or(c.method, http.MethodPost), cmp.Or(c.url, "http://localhost/x"), strings.NewReader(c.body))
	if err != nil {
		return nil, err
	}
	if c.plan.Credentials == nil {
		c.plan.Credentials = credential.None()
	}
	return sender.Do(ctx, request, c.plan)
}

func (c call) to(ctx context.Context, api http.HandlerFunc) (*send.Response, error) {
	return c.by(ctx, &send.Sender{API: send.InProcess(api), MaxReply: maxReply})
}

// over makes the call to a real server on loopback.
func (c call) over(t *testing.T, api http.HandlerFunc) (*send.Response, error) {
	t.Helper()
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	c.url = server.URL + "/x"
	return c.by(t.Context(), &send.Sender{API: send.Through(server.Client()), MaxReply: maxReply, AcceptGzip: true})
}

func wantError(t *testing.T, err error, notSent bool, text string) {
	t.Helper()
	var failure *send.Error
	if !errors.As(err, &failure) || failure.NotSent != notSent || !strings.Contains(err.Error(), text) {
		t.Errorf("got %#v (%[1]v), want an *Error with NotSent %t and %q", err, notSent, text)
	}
}

// signer is an Authorizer that records what it is shown.
type signer struct {
	seen      []string
	renewable bool
	refusals  int
	err       error
}

func (s *signer) Authorize(request *http.Request) error {
	var body []byte
	if request.GetBody != nil {
		content, _ := request.GetBody()
		body, _ = io.ReadAll(content)
	}
	s.seen = append(s.seen, fmt.Sprint(request.Method, " ", request.URL.Path, string(body), request.Header.Get("Signature")))
	request.Header.Set("Signature", strconv.Itoa(len(s.seen)))
	return s.err
}

func (s *signer) Refused(http.Header) bool {
	s.refusals++
	return s.renewable
}

func (*signer) Secrets() secret.Set { return secret.New(password) }

// statuses answers with each status in turn, and redirects to /y.
func statuses(sent *[]string, each ...int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status := each[min(len(*sent), len(each)-1)]
		*sent = append(*sent, r.Header.Get("Signature"))
		w.Header().Set("Location", "/y")
		w.WriteHeader(status)
	}
}

func TestCredentialsSeeEveryRequest(t *testing.T) {
	for name, c := range map[string]struct {
		call     call
		statuses []int
		want     []string
		status   int
		refusals int
	}{
		"a retry and a redirect":   {read(), []int{503, 302, 200}, []string{"GET /x", "GET /x", "GET /y"}, 200, 0},
		"three tries of a read":    {read(), []int{429, 502, 504}, []string{"GET /x", "GET /x", "GET /x"}, 504, 0},
		"no retry after 500":       {read(), []int{500}, []string{"GET /x"}, 500, 0},
		"one try of a write":       {call{}, []int{503}, []string{"POST /x"}, 503, 0},
		"a write's 307":            {call{body: "{}"}, []int{307, 201}, []string{"POST /x{}", "POST /y{}"}, 201, 0},
		"a write's 308":            {call{body: "{}"}, []int{308, 201}, []string{"POST /x{}", "POST /y{}"}, 201, 0},
		"a write's 303":            {call{body: "{}"}, []int{303, 200}, []string{"POST /x{}", "GET /y"}, 200, 0},
		"a 303 that leads nowhere": {call{}, []int{303, 404}, []string{"POST /x", "GET /y"}, 303, 0},
		"a read is renewed once":   {read(), []int{401}, []string{"GET /x", "GET /x"}, 401, 2},
		"a write is not renewed":   {call{}, []int{401}, []string{"POST /x"}, 401, 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				credentials := &signer{renewable: true}
				c.call.plan.Credentials = credentials
				var sent []string
				response, err := c.call.to(t.Context(), statuses(&sent, c.statuses...))
				if err != nil || response.Status != c.status {
					t.Fatalf("got %v, %v; want %d", response, err, c.status)
				}
				if !slices.Equal(credentials.seen, c.want) || credentials.refusals != c.refusals {
					t.Errorf("the credentials saw %q and %d refusals", credentials.seen, credentials.refusals)
				}
				if !slices.Equal(sent, []string{"1", "2", "3"}[:len(c.want)]) {
					t.Errorf("the API got the signatures %q", sent)
				}
			})
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"7":                             14 * time.Second,
		"Sat, 01 Jan 2000 00:00:05 GMT": 5 * time.Second, // the clock of synctest starts at midnight
		"3600":                          0,
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			began := time.Now()
			_, err := read().to(ctx, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", value)
				w.WriteHeader(http.StatusTooManyRequests)
			})
			if waited := time.Since(began); err != nil || waited != want {
				t.Errorf("Retry-After %s: waited %v, want %v; %v", value, waited, want, err)
			}
		})
	}
}

func TestTenRedirectsAreFollowed(t *testing.T) {
	redirects := func(count int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if count--; count >= 0 {
				http.Redirect(w, r, "/y", http.StatusFound)
			}
		}
	}
	if response, err := read().to(t.Context(), redirects(10)); err != nil || response.Status != http.StatusOK {
		t.Errorf("after ten: %v, %v", response, err)
	}
	_, err := read().to(t.Context(), redirects(11))
	wantError(t, err, false, "more than 10 times")
}

func TestRedirectsToAnotherOrigin(t *testing.T) {
	query := read()
	query.body = "{}"
	for name, c := range map[string]struct {
		call     call
		status   int
		location string
		followed bool
	}{
		"an allowed host":         {read(), 302, "http://CDN.test/f", true},
		"an allowed domain":       {read(), 302, "http://a.files.test/f", true},
		"a longer name":           {read(), 302, "http://otherfiles.test/f", false},
		"another port":            {read(), 302, "http://localhost:81/f", false},
		"another scheme":          {read(), 302, "https://localhost:80/f", false},
		"a secret in the address": {read(), 302, "http://cdn.test/" + password, false},
		"a read with a body":      {query, 307, "http://cdn.test/f", false},
		"a body that 303 drops":   {query, 303, "http://cdn.test/f", true},
		"a write":                 {call{}, 303, "http://cdn.test/f", false},
	} {
		t.Run(name, func(t *testing.T) {
			c.call.plan.Credentials = &signer{}
			api := func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/x" {
					http.Redirect(w, r, c.location, c.status)
				}
			}
			elsewhere := func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "file", r.Header.Get("Signature")) }
			response, err := c.call.by(t.Context(), &send.Sender{
				API:           send.InProcess(http.HandlerFunc(api)),
				Elsewhere:     send.InProcess(http.HandlerFunc(elsewhere)),
				RedirectHosts: []string{"cdn.test", "*.files.test"},
				MaxReply:      maxReply,
			})
			if err != nil || (response.Body == "file") != c.followed || (response.Status == c.status) == c.followed {
				t.Errorf("got %v, %v", response, err)
			}
		})
	}
}

func TestErrorsSayWhetherAnythingWasSent(t *testing.T) {
	t.Run("credentials that fail", func(t *testing.T) {
		cause := errors.New("no token for " + password)
		_, err := call{plan: send.Plan{Credentials: &signer{err: cause}}}.to(t.Context(), nil)
		wantError(t, err, true, "no token for "+secret.Mask)
		if !errors.Is(err, cause) {
			t.Error("the cause is lost")
		}
	})
	t.Run("a call that has ended", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := call{}.to(ctx, nil)
		wantError(t, err, true, "canceled")
	})
	t.Run("a server that is not trusted, and then is gone", func(t *testing.T) {
		server := httptest.NewUnstartedServer(nil)
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		sender := &send.Sender{API: send.Direct(&http.Transport{})}
		_, err := call{url: server.URL}.by(t.Context(), sender)
		wantError(t, err, true, "--ca-file")
		server.Close()
		_, err = call{url: server.URL}.by(t.Context(), sender)
		wantError(t, err, true, "cannot be reached")
	})
	t.Run("a dropped connection", func(t *testing.T) {
		_, err := call{}.over(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		wantError(t, err, false, "outcome is unknown")
	})
	t.Run("a write that is redirected", func(t *testing.T) {
		_, err := call{}.to(t.Context(), statuses(new([]string), http.StatusFound))
		wantError(t, err, false, "may or may not")
	})
	t.Run("a failure after a redirect", func(t *testing.T) {
		credentials := &signer{}
		_, err := call{plan: send.Plan{Credentials: credentials}}.to(t.Context(), func(w http.ResponseWriter, r *http.Request) {
			credentials.err = errors.New("no token")
			http.Redirect(w, r, "/y", http.StatusTemporaryRedirect)
		})
		wantError(t, err, false, "no token")
	})
}
