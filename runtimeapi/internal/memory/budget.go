// Package memory keeps requests, replies and held replies within one budget of bytes.
package memory

import (
	"context"
	"fmt"
	"sync"
)

// freeBytes is what each share may take without being counted, so that small calls never wait for large ones.
const freeBytes = 128 << 10

// Budget is the bytes that all shares may take together. It is safe for concurrent use.
//
// Shares grow while they read, so they could all come to wait for each other.
// To prevent that, one share at a time may go over the budget and finish.
type Budget struct {
	limit int
	// Reclaim, if set, frees the oldest thing that is only kept for later, and reports whether there was one.
	// Set it before the budget is used.
	Reclaim func() bool

	mu       sync.Mutex
	used     int
	over     *Share        // the one that may go over the limit
	released chan struct{} // closed when bytes are given back; nil if nobody waits
}

// NewBudget returns a Budget of limit bytes.
func NewBudget(limit int) *Budget { return &Budget{limit: limit} }

// Used returns the bytes that are counted now.
func (b *Budget) Used() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used
}

// Add counts bytes that outlive a call, or gives them back if bytes is negative.
// It never waits: the caller's share has already made room for them.
func (b *Budget) Add(bytes int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used += bytes
	b.wakeWaiters()
}

func (b *Budget) wakeWaiters() {
	if b.released != nil {
		close(b.released)
		b.released = nil
	}
}

// Share is the part of a Budget that one call has taken. It is safe for concurrent use.
type Share struct {
	budget *Budget
	// These are guarded by the budget's mutex.
	size     int
	released bool
}

// NewShare returns an empty Share, which must be released.
func (b *Budget) NewShare() *Share { return &Share{budget: b} }

// Grow takes more bytes. It waits until they are free, or until ctx ends.
func (s *Share) Grow(ctx context.Context, bytes int) error {
	for {
		released := s.take(bytes)
		if released == nil {
			return nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return fmt.Errorf("%w while waiting for memory: %w", context.Cause(ctx), s.budget.exhausted())
		}
	}
}

// TryGrow takes more bytes if they are free now.
func (s *Share) TryGrow(bytes int) error {
	if s.take(bytes) != nil {
		return s.budget.exhausted()
	}
	return nil
}

// take returns nil once it has the bytes, and otherwise a channel that is closed when another try may succeed.
func (s *Share) take(bytes int) <-chan struct{} {
	b := s.budget
	for !s.takeFree(bytes) {
		// Reclaim gives bytes back, so it is called without the lock.
		if b.Reclaim == nil || !b.Reclaim() {
			return s.takeOverLimit(bytes)
		}
	}
	return nil
}

func (s *Share) takeFree(bytes int) bool {
	s.budget.mu.Lock()
	defer s.budget.mu.Unlock()
	if !s.fits(bytes) {
		return false
	}
	s.resize(s.size + bytes)
	return true
}

func (s *Share) takeOverLimit(bytes int) <-chan struct{} {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case s.fits(bytes): // another share was released in the meantime
	case b.over == nil:
		b.over = s
	default:
		if b.released == nil {
			b.released = make(chan struct{})
		}
		return b.released
	}
	s.resize(s.size + bytes)
	return nil
}

func (s *Share) fits(bytes int) bool {
	more := counted(s.size+bytes) - counted(s.size)
	uncounted := more == 0 || s.released
	return uncounted || s.budget.over == s || s.budget.used+more <= s.budget.limit
}

func (s *Share) resize(size int) {
	if s.released {
		return // nothing would give these bytes back
	}
	s.budget.used += counted(size) - counted(s.size)
	s.size = size
}

func counted(size int) int { return max(0, size-freeBytes) }

// Release gives back all that the share has taken. It counts nothing after that.
func (s *Share) Release() {
	b := s.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if counted(s.size) > 0 {
		b.wakeWaiters()
	}
	s.resize(0)
	s.released = true
	if b.over == s {
		b.over = nil
	}
}

func (b *Budget) exhausted() error {
	return fmt.Errorf("other calls are using all of this server's %d bytes for requests and replies", b.limit)
}
