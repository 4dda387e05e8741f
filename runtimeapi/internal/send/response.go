package send

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

const (
	// liveStreamAfter is how long a stream is read before it is taken to be one that does not end.
	liveStreamAfter = time.Second

	firstBlock   = 4 << 10
	largestBlock = 64 << 10
)

// Response is the API's answer, with its body read.
type Response struct {
	// Status is the HTTP status.
	Status int
	// Header is as the API sent it, but for the length and encoding of a body that was decompressed.
	Header http.Header
	// Body is decompressed, and otherwise as the API sent it.
	Body string
	// Incomplete is a sentence that says why Body is only the start of what the API sent, or "".
	Incomplete string
}

// Stream reports whether the body is a series of events or lines, of which any start is useful.
func (r *Response) Stream() bool {
	mediaType := r.Header.Get("Content-Type")
	return catalog.BareMediaType(mediaType) == catalog.EventStream || catalog.FormatOf(mediaType) == catalog.JSONLines
}

var (
	errTooLong      = errors.New("the body is too long")
	errStillRunning = errors.New("the stream is still running")
)

// unreadableError says why a body can never be read, however often it is asked for.
type unreadableError string

func (e unreadableError) Error() string { return string(e) }

// read fails only for a read. A write has happened by now, so its status is kept whatever becomes of the body.
func (d *delivery) read(request *http.Request, answer *http.Response) (*Response, error) {
	response := &Response{Status: answer.StatusCode, Header: answer.Header}
	err := d.readBody(request.Context(), answer, response)
	if err == nil {
		return response, nil
	}
	var unreadable unreadableError
	switch {
	case errors.Is(err, errTooLong):
		response.Incomplete = fmt.Sprintf(
			"The reply passed this server's limit of %d bytes, and more was coming; ask the API for less.", d.MaxReply)
	case errors.Is(err, errStillRunning):
		response.Incomplete = "The stream was still running, and more was coming."
	case errors.As(err, &unreadable):
		if d.Read && response.Status < http.StatusMultipleChoices {
			return nil, fmt.Errorf("the API answered %d, but %w", response.Status, err)
		}
		response.Incomplete = "The reply's body is left out, as " + err.Error() + "."
	case d.Read && !response.Stream():
		return nil, newConnectionFault(request, err, true)
	default:
		response.Incomplete = "The reply broke off, and more was coming: " + cause(request, err).Error() + "."
	}
	return response, nil
}

// readBody sets as much of the response's Body as came, even with an error.
func (d *delivery) readBody(ctx context.Context, answer *http.Response, response *Response) error {
	if answer.StatusCode == http.StatusSwitchingProtocols {
		// The body is now the connection itself, which no context can interrupt.
		return unreadableError("it switched to another protocol, such as WebSocket, which this server does not speak")
	}
	body, err := decompress(answer)
	if err != nil {
		return err
	}
	reading := bodyReader{from: memory.Reader(ctx, body, memory.ReplyCost), limit: d.MaxReply, blockSize: firstBlock}
	if answer.ContentLength >= 0 {
		// One more byte leaves room to see the end.
		reading.blockSize = int(min(answer.ContentLength, largestBlock)) + 1
	}
	if response.Stream() {
		reading.enough = d.Enough
	}
	err = reading.readAll()
	response.Body = reading.text()
	return err
}

// bodyReader collects a body in blocks, so that its bytes are copied once however long it grows.
type bodyReader struct {
	from      io.Reader
	limit     int
	enough    int // as in Plan
	blockSize int // of the next block

	full   [][]byte
	last   []byte
	length int
}

func (r *bodyReader) readAll() error {
	began := time.Now()
	for {
		err := r.readMore()
		hasEnough := r.enough > 0 && r.length > r.enough
		switch {
		case r.length > r.limit:
			r.last = r.last[:len(r.last)-(r.length-r.limit)]
			return errTooLong
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case hasEnough && time.Since(began) > liveStreamAfter:
			return errStillRunning
		}
	}
}

func (r *bodyReader) readMore() error {
	if len(r.last) == cap(r.last) {
		if r.last != nil {
			r.full = append(r.full, r.last)
		}
		r.last = make([]byte, 0, r.blockSize)
		r.blockSize = min(2*r.blockSize, largestBlock)
	}
	n, err := r.from.Read(r.last[len(r.last):cap(r.last)])
	r.last = r.last[:len(r.last)+n]
	r.length += n
	return err
}

func (r *bodyReader) text() string {
	var text strings.Builder
	text.Grow(r.length)
	for _, block := range r.full {
		text.Write(block)
	}
	text.Write(r.last)
	return text.String()
}
