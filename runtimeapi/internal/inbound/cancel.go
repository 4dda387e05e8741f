package inbound

import (
	"context"
	"maps"
	"sync"
	"time"
)

// lateCancellation is how long an ended call still claims its id, so that its cancellation cannot hit another client's call.
const lateCancellation = 250 * time.Millisecond

// callKey is all that ties a cancellation to its call when there is no session.
type callKey struct{ subject, address, agent, id string }

// calls serves clients from before 2026-07-28, which cancel by a request of
// its own. Two clients can use one id, so it cancels only where there is no doubt.
type calls struct {
	mu      sync.Mutex
	claims  map[callKey]*claim
	sweptAt time.Time
}

type claim struct {
	running int
	endedAt time.Time
	cancel  context.CancelFunc // nil while in doubt
}

func (c *claim) lapsed() bool { return c.running == 0 && time.Since(c.endedAt) > lateCancellation }

func (c *calls) begin(key callKey, cancel context.CancelFunc) (end func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.claims == nil {
		c.claims = map[callKey]*claim{}
	}
	if time.Since(c.sweptAt) > time.Second {
		maps.DeleteFunc(c.claims, func(_ callKey, c *claim) bool { return c.lapsed() })
		c.sweptAt = time.Now()
	}
	own := c.claims[key]
	if own == nil || own.lapsed() {
		own = &claim{cancel: cancel}
		c.claims[key] = own
	} else {
		own.cancel = nil
	}
	own.running++
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		own.running, own.endedAt, own.cancel = own.running-1, time.Now(), nil
	}
}

func (c *calls) cancel(key callKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if own := c.claims[key]; own != nil && own.cancel != nil {
		own.cancel()
	}
}

type wantedKey struct{}

// WithClientCancel returns a context that also ends when an HTTP caller cancels or
// disconnects: with no session, it could never get the result.
func WithClientCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	wanted, overHTTP := ctx.Value(wantedKey{}).(context.Context)
	if !overHTTP {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(wanted, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
