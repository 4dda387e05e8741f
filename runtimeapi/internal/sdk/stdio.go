package sdk

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

// Stdio serves one client over a pair of streams, with a message on each line. Every field must be set.
//
// It takes the place of the SDK's transport, which ends the session at the first line that it cannot use,
// reads requests however many are unanswered, and cannot stop while a question or a write is pending.
type Stdio struct {
	// MaxRequest is the bytes of one line. A longer one is answered with an error.
	MaxRequest int
	// MaxUnanswered is the number of requests that may be read and not yet answered. Reading waits there.
	MaxUnanswered int
	// MaxUnansweredBytes is the size of those requests together.
	MaxUnansweredBytes int
	// MaxWaitingBytes is the size of the large results that may wait for the client to read. Past it, one is replaced by an error.
	MaxWaitingBytes int
	// Memory counts those large results.
	Memory *memory.Budget
	// Grace is how long a stopping server waits for its calls.
	Grace time.Duration
}

// Serve runs server for the client that writes to in and reads from out, and closes in.
//
// When in ends, requests get a second to be answered, and are then cancelled. When ctx ends, new requests are refused,
// open questions are withdrawn, and calls in flight finish, even if the client has stopped reading.
func (s Stdio) Serve(ctx context.Context, server *mcp.Server, in io.ReadCloser, out io.Writer) error {
	sessionCtx, writer := NewRawResultWriter(context.WithoutCancel(ctx), out, new(Buffers))
	c := newConnection(s, in, newOutput(writer))
	defer c.output.close(nil)
	defer c.Close()
	session, err := server.Connect(sessionCtx, c, nil)
	if err != nil {
		return err
	}
	go c.readLines()

	ended := make(chan error, 1)
	go func() {
		err := session.Wait()
		c.output.flush()
		ended <- err
	}()
	select {
	case err = <-ended:
	case <-c.output.open.Done(): // a write has failed
		err = c.stop(ended)
	case <-ctx.Done():
		err = c.stop(ended)
	}
	return errors.Join(err, c.writeError())
}

// stop lets the calls in flight finish, and then ends the session, which reports to ended.
func (c *connection) stop(ended <-chan error) error {
	go c.output.closeWhenStalled()
	c.refuseNewWork()
	c.waitForAnswers(c.limits.Grace)
	_ = c.Close() // the session reports its error
	select {
	case err := <-ended:
		return err
	case <-time.After(3 * stallTime): // more than a stalled write takes to be noticed
		return errors.New("calls were still running after " + c.limits.Grace.String())
	}
}

// writeError returns the error of the write that failed, if one did.
func (c *connection) writeError() error {
	err := context.Cause(c.output.open)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
