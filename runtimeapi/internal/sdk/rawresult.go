package sdk

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A placeholder's members, as the SDK encodes them, are placeholderStart, a random key and placeholderEnd.
// They are a valid error, so a client is told the truth if a later SDK encodes them in a way that is not recognized.
const (
	placeholderText  = "The server lost this result. If it was a write, check with a read before you repeat it. "
	placeholderStart = `"isError":true,"content":[{"type":"text","text":"` + placeholderText
	placeholderEnd   = `"}]`
	keyLength        = 26 // the least that rand.Text returns
)

// keptBuffer is the most bytes of a buffer that are worth keeping for the next message.
const keptBuffer = 256 << 10

// appendMembers appends the members of a result object, without its braces and with no line break.
type appendMembers func(out []byte) []byte

// RawResultWriter lets a result that is already JSON reach the client without being scanned again, where the SDK
// would copy and validate it three more times. The SDK gets a short placeholder, which Write replaces with the result.
// It is safe for concurrent use.
type RawResultWriter struct {
	writing sync.Mutex // guards out
	out     io.Writer
	buffers *Buffers

	mu      sync.Mutex
	results map[string]appendMembers // by the key in their placeholder
}

// Buffers keeps the memory in which messages are put together, for the next message of any RawResultWriter.
// The zero value is ready for use.
type Buffers struct{ pool sync.Pool }

func (b *Buffers) get() *[]byte {
	if buffer, found := b.pool.Get().(*[]byte); found {
		return buffer
	}
	return new([]byte)
}

func (b *Buffers) put(buffer *[]byte) {
	if cap(*buffer) <= keptBuffer {
		b.pool.Put(buffer)
	}
}

type rawResultWriterKey struct{}

// NewRawResultWriter returns a writer to out, and a context in which [Tools] finds it.
// All that the SDK writes for requests in that context must pass through it.
func NewRawResultWriter(ctx context.Context, out io.Writer, buffers *Buffers) (context.Context, *RawResultWriter) {
	w := &RawResultWriter{out: out, buffers: buffers, results: map[string]appendMembers{}}
	return context.WithValue(ctx, rawResultWriterKey{}, w), w
}

// rawResultWriterOf returns the writer in ctx, or nil.
func rawResultWriterOf(ctx context.Context) *RawResultWriter {
	w, _ := ctx.Value(rawResultWriterKey{}).(*RawResultWriter)
	return w
}

type placeholder struct {
	mcp.ResultBase
	IsError    bool         `json:"isError"`
	Content    [1]textBlock `json:"content"`
	ResultType string       `json:"resultType,omitempty"`
}

// textBlock is encoded in one pass, unlike mcp.TextContent.
type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// placeholderFor returns what to give the SDK in place of a complete result, for a client of the given revision.
func (w *RawResultWriter) placeholderFor(revision string, members appendMembers) mcp.Result {
	key := rand.Text()[:keyLength]
	result := &placeholder{IsError: true, Content: [1]textBlock{{Type: "text", Text: placeholderText + key}}}
	if revision >= StatelessRevision {
		result.ResultType = "complete" // the SDK adds it only to its own types
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.results[key] = members
	return result
}

// Write passes a whole message on in one write, with each placeholder replaced by its result.
func (w *RawResultWriter) Write(message []byte) (int, error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	buffer := w.buffers.get()
	defer w.buffers.put(buffer)
	*buffer = w.replacePlaceholders((*buffer)[:0], message)
	if _, err := w.out.Write(*buffer); err != nil {
		return 0, err
	}
	return len(message), nil
}

// discard frees the results of a message that will not be written.
func (w *RawResultWriter) discard(message []byte) { w.replacePlaceholders(nil, message) }

func (w *RawResultWriter) replacePlaceholders(out, message []byte) []byte {
	for {
		before, after, found := bytes.Cut(message, []byte(placeholderStart))
		out = append(out, before...)
		if !found {
			return out
		}
		if members := w.take(after); members != nil {
			out = members(out)
			message = after[keyLength+len(placeholderEnd):]
		} else {
			out = append(out, placeholderStart...)
			message = after
		}
	}
}

// take removes and returns the result whose key and placeholderEnd begin text, or returns nil.
func (w *RawResultWriter) take(text []byte) appendMembers {
	if len(text) < keyLength || !bytes.HasPrefix(text[keyLength:], []byte(placeholderEnd)) {
		return nil
	}
	key := string(text[:keyLength])
	w.mu.Lock()
	defer w.mu.Unlock()
	members := w.results[key]
	delete(w.results, key)
	return members
}
