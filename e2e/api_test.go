//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// startAPI serves handler on loopback until the test ends, and returns its URL.
func startAPI(t *testing.T, handler http.Handler) string {
	api := httptest.NewServer(handler)
	t.Cleanup(api.Close)
	return api.URL
}

func replyWith(mediaType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.WriteString(w, body) // the caller is the one to notice
	}
}

// requestLog is what an API has been asked, with a line for each request.
type requestLog struct {
	mu    sync.Mutex
	lines []string
}

func (l *requestLog) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, line)
}

// takeRequests returns the requests since it or wantRequests was last called.
func (l *requestLog) takeRequests() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines := l.lines
	l.lines = nil
	return lines
}

func (l *requestLog) wantRequests(t *testing.T, want ...string) {
	t.Helper()
	if got := l.takeRequests(); !slices.Equal(got, want) {
		t.Errorf("the API got %q, want %q", got, want)
	}
}

// fetch returns the body of a response, which must have the status 200 or 201.
func fetch(t *testing.T, c *http.Client, request *http.Request) []byte {
	t.Helper()
	response, err := c.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode > http.StatusCreated {
		t.Fatalf("%s %s: %s, %v: %.2000s", request.Method, request.URL.Path, response.Status, err, body)
	}
	return body
}

func download(t *testing.T, url string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	return fetch(t, http.DefaultClient, request)
}
