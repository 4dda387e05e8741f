package send

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// streamPatience is how long a stream is read before it is taken to be a live one.
const streamPatience = time.Second

// Response is the API's answer, with its body read.
type Response struct {
	Status int
	Header http.Header
	Body   string
	// Incomplete says why Body is only the start of the reply, if it is.
	Incomplete string
}

// Stream reports whether the body is a series of events or lines, of which any start is useful.
func (r *Response) Stream() bool {
	mediaType := r.Header.Get("Content-Type")
	return catalog.BareMediaType(mediaType) == catalog.EventStream || catalog.FormatOf(mediaType) == catalog.JSONLines
}

var errEnough = errors.New("enough was read")

// gatherer collects a body up to a limit.
type gatherer struct {
	text   strings.Builder
	limit  int
	enough int
	began  time.Time
}

func (g *gatherer) Write(chunk []byte) (int, error) {
	room := g.limit - g.text.Len()
	g.text.Write(chunk[:min(room, len(chunk))])
	if len(chunk) > room || g.enough > 0 && g.text.Len() > g.enough && time.Since(g.began) > streamPatience {
		return 0, errEnough
	}
	return len(chunk), nil
}

// read returns as much of the reply as came, even with an error.
func (s *Sender) read(response *http.Response, plan Plan) (*Response, error) {
	reply := &Response{Status: response.StatusCode, Header: response.Header}
	body := io.Reader(response.Body)
	// net/http decodes only the gzip that it asked for itself.
	if strings.EqualFold(response.Header.Get("Content-Encoding"), "gzip") {
		var err error
		if body, err = gzip.NewReader(body); errors.Is(err, io.EOF) {
			return reply, nil
		} else if err != nil {
			return reply, err
		}
	}

	g := gatherer{limit: s.MaxReply}
	if reply.Stream() {
		g.enough, g.began = plan.Enough, time.Now()
	}
	chunk := 8 << 10
	if length := response.ContentLength; length >= 0 {
		g.text.Grow(int(min(length, 1<<20)))
		chunk = int(min(length+1, 32<<10))
	}
	_, err := io.CopyBuffer(&g, body, make([]byte, max(chunk, 512)))
	reply.Body = g.text.String()
	switch {
	case !errors.Is(err, errEnough):
		return reply, err
	case len(reply.Body) == s.MaxReply:
		reply.Incomplete = fmt.Sprintf(
			"The reply passed this server's limit of %d bytes, and more was coming; ask the API for less.", s.MaxReply)
	default:
		reply.Incomplete = "The stream was still running, and more was coming."
	}
	return reply, nil
}
