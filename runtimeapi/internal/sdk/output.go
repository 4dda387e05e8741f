package sdk

import (
	"context"
	"sync/atomic"
	"time"
)

// stallTime is how long a stopping server waits for its client to take one line.
const stallTime = 2 * time.Second

// output writes lines in a goroutine of its own, so that nothing else is ever stuck in a write that cannot be interrupted.
type output struct {
	writer *RawResultWriter
	lines  chan []byte
	// open ends when lines are no longer written. Its cause is the error of the write that failed, if one did.
	open  context.Context
	close context.CancelCauseFunc

	// steps counts the starts and ends of writes, so it is odd during one.
	steps atomic.Int64
}

func newOutput(writer *RawResultWriter) *output {
	o := &output{writer: writer, lines: make(chan []byte)}
	o.open, o.close = context.WithCancelCause(context.Background())
	go o.writeLines()
	return o
}

func (o *output) writeLines() {
	for {
		select {
		case line := <-o.lines:
			if line == nil {
				continue
			}
			o.steps.Add(1)
			_, err := o.writer.Write(line)
			o.steps.Add(1)
			if err != nil {
				o.close(err)
				return
			}
		case <-o.open.Done():
			return
		}
	}
}

// send waits until line is the next to be written. It drops the line if ctx ends or the output closes first.
func (o *output) send(ctx context.Context, line []byte) {
	select {
	case o.lines <- line:
		return
	case <-ctx.Done():
	case <-o.open.Done():
	}
	o.writer.discard(line)
}

// flush waits until each line that was sent is written, or the output closes.
func (o *output) flush() { o.send(context.Background(), nil) }

// isWriting reports whether the client has yet to take a line.
func (o *output) isWriting() bool { return o.steps.Load()%2 == 1 }

// closeWhenStalled closes the output once a write has lasted for stallTime. It returns when the output is closed.
func (o *output) closeWhenStalled() {
	for {
		before := o.steps.Load()
		select {
		case <-o.open.Done():
			return
		case <-time.After(stallTime):
		}
		if o.isWriting() && o.steps.Load() == before {
			o.close(nil)
		}
	}
}
