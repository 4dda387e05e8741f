package inbound

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"
)

// lateCancellation is how long an ended call's id stays in use, so that its cancellation cannot hit another client's call.
const lateCancellation = 250 * time.Millisecond

// callKey is all that ties a cancellation to its call when there is no session.
type callKey struct{ identity, address, agent, id string }

func keyOfCall(r *http.Request, id string) callKey {
	caller := admittedCaller(r)
	// The id is cloned, or the key would keep the whole request in memory.
	return callKey{identity: caller.Identity(), address: caller.Address, agent: r.UserAgent(), id: strings.Clone(id)}
}

// cancellableCalls serves clients from before 2026-07-28, which cancel by a request of
// its own. Two clients can use one id, so it cancels only where there is no doubt.
type cancellableCalls struct {
	mu      sync.Mutex
	uses    map[callKey]*keyUse
	sweptAt time.Time
}

// keyUse is the calls that have one key.
type keyUse struct {
	running int
	endedAt time.Time
	cancel  context.CancelFunc // nil unless a cancellation can only mean one running call
}

func (u *keyUse) isOver() bool { return u.running == 0 && time.Since(u.endedAt) > lateCancellation }

// begin records a call, until end is called.
func (c *cancellableCalls) begin(key callKey, cancel context.CancelFunc) (end func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.uses == nil {
		c.uses = map[callKey]*keyUse{}
	}
	if time.Since(c.sweptAt) > time.Second {
		maps.DeleteFunc(c.uses, func(_ callKey, use *keyUse) bool { return use.isOver() })
		c.sweptAt = time.Now()
	}
	use := c.uses[key]
	if use == nil || use.isOver() {
		use = &keyUse{cancel: cancel}
		c.uses[key] = use
	} else {
		use.cancel = nil
	}
	use.running++
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		use.running--
		use.endedAt = time.Now()
		use.cancel = nil
	}
}

func (c *cancellableCalls) cancel(key callKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if use := c.uses[key]; use != nil && use.cancel != nil {
		use.cancel()
	}
}

// clientCancelKey holds a context that ends when the HTTP caller cancels or disconnects.
type clientCancelKey struct{}

// WithClientCancel returns a context that also ends when the caller of an Endpoint cancels or
// disconnects: with no session, it could never get the result. For any other caller it returns ctx.
func WithClientCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	untilCancelled, overHTTP := ctx.Value(clientCancelKey{}).(context.Context)
	if !overHTTP {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(untilCancelled, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
