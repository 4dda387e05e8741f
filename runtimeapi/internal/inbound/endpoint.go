package inbound

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/sdk"
)

// transferTime is how long a client may take to send its request, and to take each message.
const transferTime = 30 * time.Second

// Limits bounds the requests that an Endpoint reads. Every field must be set.
type Limits struct {
	// MaxRequest is the bytes of one request's body. A larger one is answered with 413.
	MaxRequest int
	// Memory gives each request a share, which its call finds with memory.ShareOf.
	Memory *memory.Budget
	// MemoryWait is how long a request may wait for its share. It is then answered with 503.
	MemoryWait time.Duration
}

// Endpoint is an http.Handler that speaks stateless Streamable HTTP. It must be behind a Guard.
type Endpoint struct {
	// Refuses, if set, sees each message or batch before the MCP server does, and reports whether it has answered it.
	Refuses func(w http.ResponseWriter, r *http.Request, message gjson.Result) bool

	limits       Limits
	answerJSON   http.Handler
	answerStream http.Handler
	calls        cancellableCalls
	buffers      sdk.Buffers
}

// NewEndpoint returns an Endpoint that serves each caller with the server that serverFor returns.
func NewEndpoint(serverFor func(Caller) *mcp.Server, limits Limits) *Endpoint {
	handler := func(asJSON bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(
			func(r *http.Request) *mcp.Server { return serverFor(admittedCaller(r)) },
			&mcp.StreamableHTTPOptions{
				Stateless:                  true,
				JSONResponse:               asJSON,
				DisableLocalhostProtection: true, // the Guard checks the host
				MaxRequestBodyBytes:        -1,   // readBody checks the size
			},
		)
	}
	return &Endpoint{limits: limits, answerJSON: handler(true), answerStream: handler(false)}
}

// ServeHTTP answers one message, or one batch from an older client.
func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	share := e.limits.Memory.NewShare()
	defer share.Release()
	ctx := memory.WithShare(r.Context(), share)
	body, err := e.readBody(ctx, w, r)
	if err != nil {
		e.refuseBody(w, r, body, share, err)
		return
	}

	message := gjson.ParseBytes(body)
	if e.Refuses != nil && e.Refuses(w, r, message) {
		return
	}
	if len(body) > smallBody {
		ctx, body = sdk.SetAsideArguments(ctx, message)
		if err := e.reserveForDecoding(ctx, len(body)); err != nil {
			e.refuseBody(w, r, body, share, err)
			return
		}
	}

	untilCancelled, cancel := context.WithCancel(ctx)
	defer cancel()
	switch message.Get("method").Str {
	case "notifications/cancelled":
		e.calls.cancel(keyOfCall(r, message.Get("params.requestId").Raw))
	case "tools/call":
		if r.Header.Get("Mcp-Protocol-Version") < sdk.StatelessRevision {
			end := e.calls.begin(keyOfCall(r, message.Get("id").Raw), cancel)
			defer end()
		}
	}
	handler := e.answerJSON
	if message.Get("params._meta.progressToken").Exists() {
		handler = e.answerStream // only a stream can carry progress
	}

	ctx = context.WithValue(ctx, clientCancelKey{}, untilCancelled)
	ctx, results := sdk.NewRawResultWriter(ctx, w, &e.buffers)
	r = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))
	handler.ServeHTTP(messageWriter{w, results}, r)
	limitWriteTime(w) // for what is still buffered
}

// limitWriteTime and limitReadTime ignore their errors, as a writer that middleware has wrapped may support no deadline.
func limitWriteTime(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTime))
}

func limitReadTime(w http.ResponseWriter, deadline time.Time) {
	_ = http.NewResponseController(w).SetReadDeadline(deadline)
}

// messageWriter sends the SDK's messages through a RawResultWriter, each within transferTime.
type messageWriter struct {
	http.ResponseWriter
	results *sdk.RawResultWriter
}

func (w messageWriter) Write(message []byte) (int, error) {
	limitWriteTime(w.ResponseWriter)
	return w.results.Write(message)
}

// Unwrap lets http.ResponseController flush a stream.
func (w messageWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
