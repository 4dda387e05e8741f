package inbound

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/wire"
)

// transferTime is how long a client may take to send its request, and to take each message.
const transferTime = 30 * time.Second

// Endpoint speaks stateless Streamable HTTP, behind a Guard.
type Endpoint struct {
	maxRequest     int64
	json, streamed http.Handler
	running        calls
}

// NewEndpoint returns an Endpoint that serves each caller with the server that pick returns.
func NewEndpoint(pick func(Caller) *mcp.Server, maxRequest int) *Endpoint {
	handler := func(json bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(
			func(r *http.Request) *mcp.Server { return pick(admittedCaller(r)) },
			&mcp.StreamableHTTPOptions{
				Stateless: true, JSONResponse: json,
				DisableLocalhostProtection: true, MaxRequestBodyBytes: -1, // both are checked before the SDK is reached
			},
		)
	}
	return &Endpoint{maxRequest: int64(maxRequest), json: handler(true), streamed: handler(false)}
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
	caller, message := admittedCaller(r), gjson.ParseBytes(body)
	key := callKey{caller.Subject, caller.Address, r.UserAgent(), message.Get("id").Raw}
	switch message.Get("method").Str {
	case "notifications/cancelled":
		key.id = message.Get("params.requestId").Raw
		e.running.cancel(key)
	case "tools/call":
		if r.Header.Get("Mcp-Protocol-Version") < wire.StatelessRevision {
			defer e.running.begin(key, cancel)()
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

type shelvingWriter struct {
	http.ResponseWriter
	shelf io.Writer
}

func (w shelvingWriter) Write(message []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(transferTime))
	return w.shelf.Write(message)
}

func (w shelvingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
