package scriptrun

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// slowHost takes a second for each request, and records when each began. A name that starts with "w" changes something.
type slowHost struct {
	began time.Time

	mu       sync.Mutex
	starts   map[string]int
	released int
}

func (h *slowHost) Changes(request Request) bool { return strings.HasPrefix(request.Name, "w") }

func (h *slowHost) Answer(ctx context.Context, request Request) Answer {
	h.mu.Lock()
	h.starts[request.Name] = int(time.Since(h.began).Seconds())
	h.mu.Unlock()
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
	}
	return Answer{Release: func() { h.released++ }}
}

func schedule(ctx context.Context, names string) (*slowHost, *scheduler) {
	host := &slowHost{began: time.Now(), starts: map[string]int{}}
	s := newScheduler(ctx, host)
	for name := range strings.FieldsSeq(names) {
		s.add(Request{Name: name, Arguments: "{}"})
	}
	return host, s
}

func TestReadsOverlapAndAChangeRunsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, s := schedule(t.Context(), "r1 r2 w1 w2 a b c d e f g h i")
		for _, found := s.next(); found; _, found = s.next() {
			continue
		}
		for name, second := range map[string]int{"r1": 0, "r2": 0, "w1": 1, "w2": 2, "a": 3, "h": 3, "i": 4} {
			if host.starts[name] != second {
				t.Errorf("%s began at second %d, want %d", name, host.starts[name], second)
			}
		}
		if s.waitingBytes != 0 {
			t.Errorf("%d bytes are still counted", s.waitingBytes)
		}
	})
}

func TestFinishStartsNothingAndReleasesWhatRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, s := schedule(t.Context(), "r1 r2 r3 w1")
		s.next()
		s.finish()
		if len(host.starts) != 3 || host.released != 2 {
			t.Errorf("started %v, and released %d", host.starts, host.released)
		}
	})
}
