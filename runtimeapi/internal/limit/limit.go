// Package limit refuses calls past a rate per caller, or past a number in flight.
package limit

import (
	"context"
	"fmt"
	"maps"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// burstSeconds is how many seconds' worth of calls may come at once.
const burstSeconds = 10

// Gate admits calls. It is safe for concurrent use.
type Gate struct {
	perSecond   float64
	maxInFlight int

	mu       sync.Mutex
	inFlight int
	callers  map[string]*rate.Limiter
	sweptAt  time.Time
}

// NewGate returns a Gate that allows each caller perSecond calls a second, in bursts of ten times as many,
// and all callers together maxInFlight calls at one time. A rate that is not positive is no limit.
func NewGate(perSecond float64, maxInFlight int) *Gate {
	return &Gate{perSecond: perSecond, maxInFlight: maxInFlight, callers: map[string]*rate.Limiter{}}
}

// Enter admits a call by the named caller, or refuses it at once. An admitted call must Leave.
func (g *Gate) Enter(caller string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.inFlight >= g.maxInFlight {
		return fmt.Errorf("this server already has %d calls in flight. Try again shortly", g.inFlight)
	}
	if now := time.Now(); g.perSecond > 0 && !g.limiter(caller, now).AllowN(now, 1) {
		return fmt.Errorf("this server's rate limit is %g calls a second. Wait, then try again", g.perSecond)
	}
	g.inFlight++
	return nil
}

// Wait counts a call against the caller's rate limit, and waits until that allows it. It takes no place in flight,
// so it suits a call that is made on behalf of one that has entered. It fails if ctx ends first, or is sure to.
func (g *Gate) Wait(ctx context.Context, caller string) error {
	if g.perSecond <= 0 {
		return nil
	}
	g.mu.Lock()
	limiter := g.limiter(caller, time.Now())
	g.mu.Unlock()
	if limiter.Wait(ctx) == nil {
		return nil
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%w while waiting for this server's rate limit of %g calls a second", context.Cause(ctx), g.perSecond)
	}
	return fmt.Errorf("this server's rate limit of %g calls a second allows no other call in the time that is left", g.perSecond)
}

// limiter returns the caller's limiter. g.mu must be held.
func (g *Gate) limiter(caller string, now time.Time) *rate.Limiter {
	if now.Sub(g.sweptAt) > time.Minute {
		// A full bucket is no different from a new one.
		maps.DeleteFunc(g.callers, func(_ string, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(l.Burst()) })
		g.sweptAt = now
	}
	if g.callers[caller] == nil {
		burst := min(math.Ceil(g.perSecond*burstSeconds), math.MaxInt32)
		g.callers[caller] = rate.NewLimiter(rate.Limit(g.perSecond), int(burst))
	}
	return g.callers[caller]
}

// Leave ends a call that Enter has admitted.
func (g *Gate) Leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inFlight--
}

// InFlight returns the number of calls that have entered and not left.
func (g *Gate) InFlight() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.inFlight
}
