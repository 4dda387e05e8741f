package inbound

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/wire"
)

// transferTime is how long a client may take to send its request, and to take each message.
const transferTime = 30 * time.Second

// lateCancellation is how long an ended call still claims its id, so that its cancellation cannot hit another client's call.
const lateCancellation = 250 * time.Millisecond

// Endpoint speaks stateless Streamable HTTP, behind a Guard.
type Endpoint struct {
	maxRequest     int64
	json, streamed http.Handler

	mu      sync.Mutex
	running map[callKey][]*context.CancelFunc
}

// callKey is all that ties a cancellation to its call when there is no session.
type callKey struct{ subject, address, agent, id string }

// NewEndpoint returns an Endpoint that serves each caller with the server that pick returns.
func NewEndpoint(pick func(Caller) *mcp.Server, maxRequest int) *Endpoint {
	handler := func(json bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server { return pick(CallerOf(r.Context(), nil)) }, &mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: json,
			DisableLocalhostProtection: true, MaxRequestBodyBytes: -1, // both are checked before the SDK is reached
		})
	}
	return &Endpoint{maxRequest: int64(maxRequest), json: handler(true), streamed: handler(false), running: map[callKey][]*context.CancelFunc{}}
}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(transferTime)) // a wrapped writer may not support deadlines
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, e.maxRequest))
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		http.Error(w, fmt.Sprintf("the request is over this server's limit of %d bytes", e.maxRequest), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, "the request did not arrive whole", http.StatusRequestTimeout)
		return
	}
	_ = control.SetReadDeadline(time.Time{})

	wanted, cancel := context.WithCancel(r.Context())
	defer cancel()
	caller, message := CallerOf(r.Context(), nil), gjson.ParseBytes(body)
	key := callKey{caller.Subject, caller.Address, r.UserAgent(), message.Get("id").Raw}
	switch message.Get("method").Str {
	case "notifications/cancelled":
		key.id = message.Get("params.requestId").Raw
		e.cancel(key)
	case "tools/call":
		if r.Header.Get("Mcp-Protocol-Version") < wire.StatelessRevision {
			defer time.AfterFunc(lateCancellation, e.track(key, cancel))
		}
	}

	ctx, shelf := wire.NewShelf(context.WithValue(r.Context(), wantedKey{}, wanted), w)
	r = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))
	handler := e.json
	if message.Get("params._meta.progressToken").Exists() {
		handler = e.streamed // only a stream can carry progress
	}
	handler.ServeHTTP(shelvingWriter{w, shelf}, r)
	_ = control.SetWriteDeadline(time.Now().Add(transferTime))
}

func (e *Endpoint) track(key callKey, cancel context.CancelFunc) (forget func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.running[key] = append(e.running[key], &cancel)
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.running[key] = slices.DeleteFunc(e.running[key], func(c *context.CancelFunc) bool { return c == &cancel }); len(e.running[key]) == 0 {
			delete(e.running, key)
		}
	}
}

// cancel serves clients from before 2026-07-28, which cancel by a request of its own.
// Two clients can use one id, so it acts only where there is no doubt.
func (e *Endpoint) cancel(key callKey) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if calls := e.running[key]; len(calls) == 1 {
		(*calls[0])()
	}
}

type wantedKey struct{}

// WhileWanted returns a context that also ends when an HTTP caller cancels or
// disconnects: with no session, it could never get the result.
func WhileWanted(ctx context.Context) (context.Context, context.CancelFunc) {
	wanted, overHTTP := ctx.Value(wantedKey{}).(context.Context)
	if !overHTTP {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(wanted, cancel)
	return ctx, cancel
}

type shelvingWriter struct {
	http.ResponseWriter
	shelf io.Writer
}

func (w shelvingWriter) Write(message []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(transferTime))
	return w.shelf.Write(message)
}

func (w shelvingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
