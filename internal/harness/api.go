package harness

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Request is one that the API got.
type Request struct {
	*http.Request
	Content string
}

// API is a loopback server that keeps its requests.
type API struct {
	*httptest.Server

	mu       sync.Mutex
	requests []Request
}

// NewAPI starts an API. With no handler it answers {}.
func NewAPI(t testing.TB, handler http.HandlerFunc) *API {
	if handler == nil {
		handler = Reply("application/json", "{}")
	}
	api := &API{}
	api.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(content)))
		api.mu.Lock()
		api.requests = append(api.requests, Request{r.Clone(context.Background()), string(content)})
		api.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(api.Close)
	return api
}

// Reply returns a handler that always gives one body.
func Reply(mediaType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.WriteString(w, body)
	}
}

// Requests returns all that the API has got.
func (a *API) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

// Last returns the latest request.
func (a *API) Last(t testing.TB) Request {
	t.Helper()
	requests := a.Requests()
	if len(requests) == 0 {
		t.Fatal("the API got no request")
	}
	return requests[len(requests)-1]
}
