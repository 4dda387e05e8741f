package sdk

import (
	"context"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// roomWaitTime is how long a request waits for others to be answered. A cancellation may be waiting behind it.
const roomWaitTime = time.Second

// exchange is the requests of one line, and the responses that are to go back on one line.
type exchange struct {
	isBatch    bool
	room       int64
	unanswered int
	responses  [][]byte
	// waitingBytes is the part of the connection's waitingBytes that is in responses.
	waitingBytes int
}

// roomFor returns the room that a line takes: its size, but so much for each request that no more than MaxUnanswered fit.
func (c *connection) roomFor(requests, size int) int64 {
	perRequest := max(1, c.limits.MaxUnansweredBytes/c.limits.MaxUnanswered)
	return int64(min(max(size, requests*perRequest), c.limits.MaxUnansweredBytes))
}

// begin takes room for an exchange, and records its requests as unanswered.
func (c *connection) begin(e *exchange, calls []*jsonrpc.Request) error {
	hasRoom := c.waitForRoom(e.room)
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	switch {
	case c.isStopping:
		err = errors.New("this server is stopping")
	case !hasRoom:
		err = errors.New("this server has too many unanswered requests. Try again shortly")
	default:
		err = c.recordUnanswered(e, calls)
	}
	if err != nil && hasRoom {
		c.room.Release(e.room)
	}
	return err
}

// waitForRoom waits as long as the client is behind in its reading, and otherwise for roomWaitTime.
// After one exchange has waited in vain, the next ones do not, so that what is behind them is read soon.
func (c *connection) waitForRoom(size int64) bool {
	limit := roomWaitTime
	if c.isFull {
		limit = 0
	}
	for !c.takeRoom(size, limit) {
		if c.isFull || !c.waitForReader() {
			c.isFull = true
			return false
		}
	}
	c.isFull = false
	return true
}

// recordUnanswered needs c.mu to be held.
func (c *connection) recordUnanswered(e *exchange, calls []*jsonrpc.Request) error {
	for i, call := range calls {
		if c.unanswered[call.ID] != nil {
			for _, recorded := range calls[:i] {
				delete(c.unanswered, recorded.ID)
			}
			return errIDInUse
		}
		c.unanswered[call.ID] = e
	}
	first := calls[0]
	if first.Method == "initialize" {
		c.revision = gjson.GetBytes(first.Params, "protocolVersion").Str
	} else if c.revision == "" {
		c.revision = gjson.GetBytes(first.Params, "_meta."+gjson.Escape(mcp.MetaKeyProtocolVersion)).Str
	}
	return nil
}

var errIDInUse = errors.New("a request has the id of another that is not yet answered")

// waitForAnswers waits until every request is answered, for up to limit, and reports whether they are.
func (c *connection) waitForAnswers(limit time.Duration) bool {
	all := int64(c.limits.MaxUnansweredBytes)
	if !c.takeRoom(all, limit) {
		return false
	}
	c.room.Release(all)
	return true
}

// takeRoom waits for room for up to limit or until the connection closes, and reports whether it has taken it.
func (c *connection) takeRoom(size int64, limit time.Duration) bool {
	if c.room.TryAcquire(size) {
		return true
	}
	ctx, cancel := context.WithTimeout(c.open, limit)
	defer cancel()
	return c.room.Acquire(ctx, size) == nil
}
