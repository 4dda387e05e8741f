// Package held keeps replies that were too long to show at once, so that the rest is read without calling the API again.
package held

import (
	"container/list"
	"crypto/rand"
	"sync"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

// Lifetime is how long a value is held after it was last read.
const Lifetime = 10 * time.Minute

const (
	handleLength = 12
	// entryOverhead is about what an entry takes besides its value.
	entryOverhead = 1 << 10
)

// Store holds values for their owners, and drops the oldest when room is needed. It is safe for concurrent use.
type Store[T any] struct {
	budget *memory.Budget
	limit  int

	mu       sync.Mutex
	byHandle map[string]*entry[T]
	byAge    list.List // of *entry[T], the one that was read longest ago first
	size     int
}

type entry[T any] struct {
	handle string
	owner  string
	value  T
	size   int
	age    *list.Element
	expiry *time.Timer
}

// NewStore returns a Store that takes up to limit bytes of budget, and gives them back when a call needs them.
func NewStore[T any](budget *memory.Budget, limit int) *Store[T] {
	s := &Store[T]{budget: budget, limit: limit, byHandle: map[string]*entry[T]{}}
	budget.Reclaim = s.dropOldest
	return s
}

// Put holds a value that takes size bytes, and returns its handle. The newest value is held even if it is over the limit.
func (s *Store[T]) Put(owner string, value T, size int) string {
	e := &entry[T]{handle: rand.Text()[:handleLength], owner: owner, value: value, size: size + entryOverhead}
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.byAge.Len() > 0 && s.size+e.size > s.limit {
		s.remove(s.oldest())
	}
	s.byHandle[e.handle] = e
	e.age = s.byAge.PushBack(e)
	s.size += e.size
	s.budget.Add(e.size)
	e.expiry = time.AfterFunc(Lifetime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.remove(e)
	})
	return e.handle
}

// Get returns the value of a handle, if it is still held and is the owner's.
func (s *Store[T]) Get(owner, handle string) (value T, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.byHandle[handle]
	if e == nil || e.owner != owner {
		return value, false
	}
	s.byAge.MoveToBack(e.age)
	e.expiry.Reset(Lifetime)
	return e.value, true
}

func (s *Store[T]) dropOldest() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byAge.Len() == 0 {
		return false
	}
	s.remove(s.oldest())
	return true
}

func (s *Store[T]) oldest() *entry[T] { return s.byAge.Front().Value.(*entry[T]) }

func (s *Store[T]) remove(e *entry[T]) {
	if s.byHandle[e.handle] != e {
		return // its timer fired while it was being dropped
	}
	delete(s.byHandle, e.handle)
	s.byAge.Remove(e.age)
	e.expiry.Stop()
	s.size -= e.size
	s.budget.Add(-e.size)
}
