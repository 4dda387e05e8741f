package send

import (
	"errors"
	"io"
	"strings"
	"sync"
	"time"
)

// liveStreamAfter is how long a stream is read before it is taken to be one that does not end.
const liveStreamAfter = time.Second

const blockSize = 32 << 10

type block [blockSize]byte

// bodyReader collects a body in blocks, so that its bytes are copied once however long it grows.
type bodyReader struct {
	from   io.Reader
	limit  int
	enough int        // as in Plan
	spare  *sync.Pool // of *block

	blocks []*block // all but the last are full
	length int
}

// readAll returns as much of the body as came, even with an error.
func (r *bodyReader) readAll() (string, error) {
	began := time.Now()
	for {
		err := r.readMore()
		hasEnough := r.enough > 0 && r.length > r.enough
		switch {
		case r.length > r.limit:
			r.length = r.limit
			return r.takeText(), errTooLong
		case errors.Is(err, io.EOF):
			return r.takeText(), nil
		case err != nil:
			return r.takeText(), err
		case hasEnough && time.Since(began) > liveStreamAfter:
			return r.takeText(), errStillRunning
		}
	}
}

func (r *bodyReader) readMore() error {
	if r.length == len(r.blocks)*blockSize {
		next, found := r.spare.Get().(*block)
		if !found {
			next = new(block)
		}
		r.blocks = append(r.blocks, next)
	}
	last := r.blocks[len(r.blocks)-1]
	n, err := r.from.Read(last[r.length%blockSize:])
	r.length += n
	return err
}

// takeText joins the blocks, and gives the first few back. Those of a long body would stay in memory for too long.
func (r *bodyReader) takeText() string {
	const mostSpared = 4
	var text strings.Builder
	text.Grow(r.length)
	for i, filled := range r.blocks {
		text.Write(filled[:min(blockSize, r.length-text.Len())])
		if i < mostSpared {
			r.spare.Put(filled)
		}
	}
	return text.String()
}
