package sdk

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"
)

// connection is the mcp.Transport and the mcp.Connection of a Stdio.
// Its reading is in receive.go, its writing in respond.go, and its account of unanswered requests in exchange.go.
type connection struct {
	limits   Stdio
	in       io.Reader
	output   *output
	incoming chan jsonrpc.Message
	open     context.Context // ends with Close
	close    func() error

	// room has a size of limits.MaxUnansweredBytes. Each exchange holds a part of it until it is answered.
	room *semaphore.Weighted
	// isFull says that the last exchange found no room. Only readLines uses it.
	isFull bool
	// waitingBytes is the size of the large results that wait to be written.
	waitingBytes atomic.Int64

	mu         sync.Mutex
	readError  error
	revision   string // that the client speaks, once it has said
	isStopping bool
	unanswered map[jsonrpc.ID]*exchange // the client's requests
	cancelled  map[jsonrpc.ID]bool      // those of them that must get no response
	questions  map[jsonrpc.ID]bool      // the server's requests that the client has not answered
}

func newConnection(limits Stdio, in io.ReadCloser, output *output) *connection {
	c := &connection{
		limits:     limits,
		in:         in,
		output:     output,
		incoming:   make(chan jsonrpc.Message),
		room:       semaphore.NewWeighted(int64(limits.MaxUnansweredBytes)),
		readError:  io.EOF,
		unanswered: map[jsonrpc.ID]*exchange{},
		cancelled:  map[jsonrpc.ID]bool{},
		questions:  map[jsonrpc.ID]bool{},
	}
	open, cancel := context.WithCancel(context.Background())
	c.open = open
	c.close = sync.OnceValue(func() error {
		cancel()
		return in.Close()
	})
	return c
}

// Connect implements mcp.Transport.
func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

// SessionID implements mcp.Connection.
func (c *connection) SessionID() string { return "" }

// Close implements mcp.Connection. The SDK then cancels the requests that it is still handling.
func (c *connection) Close() error { return c.close() }

// Read implements mcp.Connection.
func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.open.Done():
		c.mu.Lock()
		defer c.mu.Unlock()
		return nil, c.readError
	}
}

// deliver hands a message to Read.
func (c *connection) deliver(message jsonrpc.Message) {
	select {
	case c.incoming <- message:
	case <-c.open.Done():
	}
}

// failQuestion answers one of the server's own requests with an error, in the client's place.
func (c *connection) failQuestion(id jsonrpc.ID, reason string) {
	c.deliver(&jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: reason}})
}

const stoppedBeforeAnswer = "the server stopped before its question was answered"

// refuseNewWork has later requests refused, and withdraws the open questions.
func (c *connection) refuseNewWork() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isStopping = true
	for id := range c.questions {
		go c.failQuestion(id, stoppedBeforeAnswer)
	}
	clear(c.questions)
}
