package limit

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// admitted returns how many of a hundred calls, one after another, the gate admits.
func admitted(g *Gate, caller string) (count int) {
	for range 100 {
		if g.Enter(caller) == nil {
			count++
			g.Leave()
		}
	}
	return count
}

func TestEachCallerHasARate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGate(2, 1)
		for _, step := range []struct {
			after  time.Duration
			caller string
			want   int
		}{
			{0, "a", 20},
			{0, "b", 20},
			{3 * time.Second, "a", 6},
			{56 * time.Second, "a", 20},
			{2 * time.Second, "a", 4}, // the sweep keeps a caller who has used their burst
		} {
			time.Sleep(step.after)
			if got := admitted(g, step.caller); got != step.want {
				t.Errorf("%+v: admitted %d", step, got)
			}
		}
		if g.callers["b"] != nil {
			t.Error("an idle caller is still kept")
		}
	})
}

func TestCallsInFlightAreLimitedWithNoRate(t *testing.T) {
	g := NewGate(-1, 2)
	if err := errors.Join(g.Enter("a"), g.Enter("b"), g.Wait(t.Context(), "c")); err != nil {
		t.Fatal(err)
	}
	if err := g.Enter("c"); err == nil || !strings.Contains(err.Error(), "2 calls in flight") {
		t.Errorf("got %v", err)
	}
	g.Leave()
	if got := admitted(g, "c"); got != 100 || g.InFlight() != 1 {
		t.Errorf("admitted %d, with %d in flight", got, g.InFlight())
	}
}

func TestWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewGate(1, 1)
		admitted(g, "a")
		began := time.Now()
		if err := g.Wait(t.Context(), "a"); err != nil || time.Since(began) != time.Second {
			t.Errorf("got %v after %s", err, time.Since(began))
		}
		if g.InFlight() != 0 || g.Enter("a") == nil {
			t.Error("waiting must use the rate, and take no place in flight")
		}

		short, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		if err := g.Wait(short, "a"); err == nil || !strings.Contains(err.Error(), "time that is left") {
			t.Errorf("got %v", err)
		}
		cancel()
		if err := g.Wait(short, "a"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}
