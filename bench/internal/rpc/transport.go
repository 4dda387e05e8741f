package rpc

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Stdio speaks over a server's standard streams. Only their closing ends a wait.
type Stdio struct {
	in  io.Writer
	out *bufio.Reader
}

// NewStdio returns the transport to a server that reads in and writes out.
func NewStdio(in io.Writer, out io.Reader) Stdio { return Stdio{in, bufio.NewReaderSize(out, 1<<20)} }

// Notify implements Transport.
func (s Stdio) Notify(_ context.Context, message string) error {
	_, err := io.WriteString(s.in, message+"\n")
	return err
}

// Ask implements Transport.
func (s Stdio) Ask(ctx context.Context, message string) (string, error) {
	if err := s.Notify(ctx, message); err != nil {
		return "", err
	}
	for {
		line, err := s.out.ReadString('\n')
		if err != nil {
			return "", err
		}
		if isAnswer(line) {
			return line, nil
		}
	}
}

func isAnswer(message string) bool {
	return strings.HasPrefix(message, "{") && gjson.Get(message, "id").Exists()
}

// HTTP speaks Streamable HTTP.
type HTTP struct {
	Client *http.Client
	URL    string
	// User, if set, is sent as X-User, by which the server tells its callers apart.
	User string

	session string
}

// Notify implements Transport.
func (h *HTTP) Notify(ctx context.Context, message string) error {
	_, err := h.Ask(ctx, message)
	return err
}

// Ask implements Transport.
func (h *HTTP) Ask(ctx context.Context, message string) (string, error) {
	request, err := h.NewRequest(ctx, message)
	if err != nil {
		return "", err
	}
	response, err := h.Client.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	if session := response.Header.Get("Mcp-Session-Id"); session != "" && h.session == "" {
		h.session = session
	}
	content, err := io.ReadAll(response.Body)
	body := string(content)
	switch {
	case err != nil:
		return "", err
	case response.StatusCode >= http.StatusMultipleChoices:
		return "", fmt.Errorf("%s: %.300s", response.Status, body)
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream"):
		for line := range strings.Lines(body) {
			if data := strings.TrimSpace(strings.TrimPrefix(line, "data:")); isAnswer(data) {
				return data, nil
			}
		}
	}
	return body, nil
}

// NewRequest returns the request that carries a message.
func (h *HTTP) NewRequest(ctx context.Context, message string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, strings.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {revision},
		"User-Agent":           {"bench"},
	}
	if h.User != "" {
		request.Header.Set("X-User", h.User)
	}
	if h.session != "" {
		request.Header.Set("Mcp-Session-Id", h.session)
	}
	return request, nil
}
