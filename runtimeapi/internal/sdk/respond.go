package sdk

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// largeResult is the size from which a result's bytes are counted while it waits. MaxUnanswered bounds the smaller ones.
const largeResult = 128 << 10

// Write implements mcp.Connection. It does not fail when the client cannot be written to,
// as the SDK would then cancel every call, and a write to the API is better finished.
func (c *connection) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, isResponse := message.(*jsonrpc.Response); isResponse {
		return c.respond(ctx, response)
	}
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if request, isRequest := message.(*jsonrpc.Request); isRequest && request.IsCall() && !c.openQuestion(request.ID) {
		c.failQuestion(request.ID, stoppedBeforeAnswer)
		return nil
	}
	c.output.send(ctx, append(encoded, '\n'))
	return nil
}

// openQuestion reports whether the server may still ask.
func (c *connection) openQuestion(id jsonrpc.ID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isStopping {
		c.questions[id] = true
	}
	return !c.isStopping
}

// DropResponse is how the SDK says that the client has cancelled a request.
// From StatelessRevision on, such a request must get no response.
func (c *connection) DropResponse(id jsonrpc.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.revision >= StatelessRevision && c.unanswered[id] != nil {
		c.cancelled[id] = true
	}
}

func (c *connection) respond(ctx context.Context, response *jsonrpc.Response) error {
	counted := 0
	if size := len(response.Result); size >= largeResult {
		if c.countWaiting(size) {
			counted = size
		} else {
			response = c.droppedResponse(response.ID)
		}
	}
	encoded, err := jsonrpc.EncodeMessage(response)
	if err != nil {
		return err
	}
	e := c.recordResponse(response.ID, encoded, counted)
	if e == nil {
		return nil
	}
	if line := e.line(); line != nil {
		c.output.send(ctx, line)
	}
	c.uncountWaiting(e.waitingBytes)
	c.room.Release(e.room)
	return nil
}

// countWaiting counts a result that is about to wait for the client, and reports false if too much waits already.
func (c *connection) countWaiting(size int) bool {
	before := c.waitingBytes.Add(int64(size)) - int64(size)
	if before > int64(c.limits.MaxWaitingBytes) {
		c.waitingBytes.Add(-int64(size))
		return false
	}
	c.limits.Memory.Add(size)
	return true
}

func (c *connection) uncountWaiting(size int) {
	if size > 0 {
		c.waitingBytes.Add(-int64(size))
		c.limits.Memory.Add(-size)
	}
}

func (c *connection) droppedResponse(id jsonrpc.ID) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{
		Code: jsonrpc.CodeInternalError,
		Message: fmt.Sprintf(
			"the request was carried out, but its result was dropped, as over %d bytes of results were waiting for this client to read them",
			c.limits.MaxWaitingBytes,
		),
	}}
}

// recordResponse adds a response, of which waitingBytes are counted, to its exchange. It returns the exchange if that is now complete.
func (c *connection) recordResponse(id jsonrpc.ID, encoded []byte, waitingBytes int) *exchange {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.unanswered[id]
	if e == nil {
		e = &exchange{unanswered: 1} // the SDK answers only what it was given, but a response is never to be lost
	}
	if c.cancelled[id] {
		c.output.writer.discard(encoded)
	} else {
		e.responses = append(e.responses, encoded)
	}
	delete(c.unanswered, id)
	delete(c.cancelled, id)
	e.waitingBytes += waitingBytes
	e.unanswered--
	if e.unanswered > 0 {
		return nil
	}
	return e
}

// line returns the responses as one line, or nil if there are none.
func (e *exchange) line() []byte {
	switch {
	case e.responses == nil:
		return nil
	case e.isBatch:
		return slices.Concat([]byte("["), bytes.Join(e.responses, []byte(",")), []byte("]\n"))
	default:
		return append(e.responses[0], '\n')
	}
}
