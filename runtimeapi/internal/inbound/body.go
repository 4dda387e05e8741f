package inbound

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/outline"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/sdk"
)

// The rest of a refused body is read, and not kept, within these bounds. Most clients read no
// answer until they have sent all, and report only a broken connection if it is closed before.
const (
	discardTime  = 2 * time.Second
	discardBytes = 1 << 30
)

// smallBody is the length up to which the memory for decoding a body is not counted.
const smallBody = 16 << 10

var (
	errTooMuchBesides = errors.New("apart from a call's arguments, a request may take only a quarter of this server's limit on its size")
	errTooLarge       = errors.New("the request is too large")
	errNoMemory       = errors.New("this server is busy, and its time ran out")
)

// readBody reads a request's body within the memory share in ctx. With an error, it returns what it has read.
func (e *Endpoint) readBody(ctx context.Context, w http.ResponseWriter, r *http.Request) ([]byte, error) {
	limit := int64(e.limits.MaxRequest)
	if r.ContentLength > limit {
		return nil, errTooLarge
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.limits.MemoryWait, errNoMemory)
	defer cancel()
	limitReadTime(w, time.Now().Add(transferTime))
	body, err := io.ReadAll(memory.Reader(ctx, io.LimitReader(r.Body, limit+1), memory.RequestCost))
	switch {
	case err != nil:
		return body, err
	case int64(len(body)) > limit:
		return body, errTooLarge
	}
	limitReadTime(w, time.Time{})
	return body, nil
}

// reserveForDecoding takes the memory in which the SDK decodes a message of some length.
func (e *Endpoint) reserveForDecoding(ctx context.Context, length int) error {
	if length <= smallBody {
		return nil
	}
	if length > e.limits.MaxRequest/4 {
		return errTooMuchBesides
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.limits.MemoryWait, errNoMemory)
	defer cancel()
	return memory.ShareOf(ctx).Grow(ctx, length*sdk.DecodingCost)
}

// refuseBody answers a request of which readBody returned start and err, with a JSON-RPC error that has the request's id.
func (e *Endpoint) refuseBody(w http.ResponseWriter, r *http.Request, start []byte, share *memory.Share, err error) {
	var status, code int
	var reason string
	switch {
	case errors.Is(err, errTooLarge):
		status = http.StatusRequestEntityTooLarge
		code = jsonrpc.CodeInvalidRequest
		reason = fmt.Sprintf("the request is over this server's limit of %d bytes", e.limits.MaxRequest)
	case errors.Is(err, errTooMuchBesides):
		status = http.StatusRequestEntityTooLarge
		code = jsonrpc.CodeInvalidRequest
		reason = err.Error()
	case errors.Is(err, errNoMemory):
		status = http.StatusServiceUnavailable
		code = jsonrpc.CodeInternalError
		reason = err.Error() + ". Try again shortly"
		w.Header().Set("Retry-After", "1")
	default:
		http.Error(w, "the request did not arrive whole", http.StatusRequestTimeout)
		return
	}

	message := outline.Of(start)
	share.Release()
	waitsToSend := start == nil && strings.EqualFold(r.Header.Get("Expect"), "100-continue")
	if !waitsToSend {
		limitReadTime(w, time.Now().Add(discardTime))
		_, _ = io.Copy(message, io.LimitReader(r.Body, discardBytes)) // the refusal stands, however much arrives
	}
	limitWriteTime(w)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(message.Refusal(code, "nothing was sent: "+reason)) // there is nobody else to tell
}
