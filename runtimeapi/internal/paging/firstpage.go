package paging

import (
	"strings"
	"sync"
)

// FirstPages remembers the ids on each page that was asked for with no number or offset, until the page after it has come.
// Some APIs answer such a call with their whole list, and the page that is guessed to follow then only repeats a part of it.
// The zero value is ready to use. It is safe for concurrent use.
type FirstPages struct {
	mu  sync.Mutex
	ids map[uint32]map[string]bool // by the page's digest
}

// remember keeps the ids of a page, if each item has one of its own.
func (f *FirstPages) remember(digest uint32, page list) {
	ids := map[string]bool{}
	for item := range page.items.Values() {
		id := idOf(item).Raw
		if id == "" || ids[id] {
			return
		}
		ids[strings.Clone(id)] = true // the clone lets the page's text be freed
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ids == nil {
		f.ids = map[uint32]map[string]bool{}
	}
	f.ids[digest] = ids
}

// includes reports whether the first page with a digest was longer than a later page, and had all of its items. It forgets the first.
func (f *FirstPages) includes(digest uint32, later list) bool {
	f.mu.Lock()
	ids := f.ids[digest]
	delete(f.ids, digest)
	f.mu.Unlock()
	for item := range later.items.Values() {
		if !ids[idOf(item).Raw] {
			return false
		}
	}
	return later.length < int64(len(ids))
}
