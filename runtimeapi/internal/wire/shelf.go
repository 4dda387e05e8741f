// Package wire stands between the SDK's transports and the bytes that they read and write.
package wire

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"maps"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// StatelessRevision is the first revision of MCP with no handshake. Revisions compare as text.
const StatelessRevision = "2026-07-28"

const (
	ticketKey    = `"shelved":"`
	ticketLength = 26        // of rand.Text
	keptBuffer   = 256 << 10 // bytes that are worth keeping for the next message
	// shelfLife drops what the SDK never wrote, as happens to a cancelled call's result.
	shelfLife = 5 * time.Minute
)

// Members appends the members of a result object, without its braces.
type Members func(out []byte) []byte

// Shelf lets a result that is already JSON reach the client without being scanned again. The SDK would
// copy and validate it three more times; here it frames a short ticket, which Write trades for the bytes.
// The SDK writes each message in one call.
type Shelf struct {
	writing sync.Mutex
	out     io.Writer
	buffer  []byte

	mu      sync.Mutex
	results map[string]shelved
}

type shelved struct {
	members Members
	at      time.Time
}

type shelfKey struct{}

// NewShelf returns a Shelf that writes to out, and a context in which Shelve finds it.
func NewShelf(ctx context.Context, out io.Writer) (context.Context, *Shelf) {
	shelf := &Shelf{out: out, results: map[string]shelved{}}
	return context.WithValue(ctx, shelfKey{}, shelf), shelf
}

type ticket struct {
	mcp.ResultBase
	Shelved    string `json:"shelved"`
	ResultType string `json:"resultType,omitempty"`
}

// Shelve returns the stand-in for a complete result. ctx must come from NewShelf.
func Shelve(ctx context.Context, protocolVersion string, members Members) mcp.Result {
	shelf := ctx.Value(shelfKey{}).(*Shelf)
	t, now := &ticket{Shelved: rand.Text()[:ticketLength]}, time.Now()
	if protocolVersion >= StatelessRevision {
		t.ResultType = "complete"
	}
	shelf.mu.Lock()
	defer shelf.mu.Unlock()
	maps.DeleteFunc(shelf.results, func(_ string, s shelved) bool { return now.Sub(s.at) > shelfLife })
	shelf.results[t.Shelved] = shelved{members, now}
	return t
}

// Write passes a message on, with each ticket replaced by its result.
func (s *Shelf) Write(message []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	out, rest := s.buffer[:0], message
	for {
		before, after, found := bytes.Cut(rest, []byte(ticketKey))
		out = append(out, before...)
		if !found {
			break
		}
		if members := s.take(after[:min(ticketLength, len(after))]); members != nil {
			out, rest = members(out), after[ticketLength+1:]
		} else {
			out, rest = append(out, ticketKey...), after
		}
	}
	if cap(out) <= keptBuffer {
		s.buffer = out
	}
	if _, err := s.out.Write(out); err != nil {
		return 0, err
	}
	return len(message), nil
}

func (s *Shelf) take(ticket []byte) Members {
	s.mu.Lock()
	defer s.mu.Unlock()
	members := s.results[string(ticket)].members
	delete(s.results, string(ticket))
	return members
}

// Close implements io.Closer, and leaves the underlying writer open.
func (s *Shelf) Close() error { return nil }
