package send

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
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
	reading := bodyReader{from: memory.Reader(ctx, body, memory.ReplyCost), limit: d.MaxReply, spare: &d.spareBlocks}
	if response.Stream() {
		reading.enough = d.Enough
	}
	response.Body, err = reading.readAll()
	return err
}
