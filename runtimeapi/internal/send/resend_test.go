package send_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// frameAnswer writes the frames that answer one stream.
type frameAnswer func(frames *http2.Framer, stream uint32) error

func reset(code http2.ErrCode) frameAnswer {
	return func(frames *http2.Framer, stream uint32) error { return frames.WriteRSTStream(stream, code) }
}

func goAwayBefore(frames *http2.Framer, _ uint32) error {
	return frames.WriteGoAway(0, http2.ErrCodeNo, nil)
}

func goAwayAfter(frames *http2.Framer, stream uint32) error {
	_ = frames.WriteGoAway(stream, http2.ErrCodeNo, nil)
	return io.EOF
}

func noContent(frames *http2.Framer, stream uint32) error {
	var block bytes.Buffer
	_ = hpack.NewEncoder(&block).WriteField(hpack.HeaderField{Name: ":status", Value: "204"})
	return frames.WriteHeaders(http2.HeadersFrameParam{StreamID: stream, BlockFragment: block.Bytes(), EndHeaders: true, EndStream: true})
}

// frameServer speaks HTTP/2 frame by frame. It gives its answers in turn, and then repeats the last.
type frameServer struct {
	*httptest.Server
	answers []frameAnswer

	mu       sync.Mutex
	requests []*http2.MetaHeadersFrame
}

func newFrameServer(t *testing.T, answers ...frameAnswer) *frameServer {
	t.Helper()
	s := &frameServer{Server: httptest.NewUnstartedServer(nil), answers: answers}
	s.EnableHTTP2 = true
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": s.serve}
	s.StartTLS()
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

func (s *frameServer) serve(_ *http.Server, conn *tls.Conn, _ http.Handler) {
	_, err := io.ReadFull(conn, make([]byte, len(http2.ClientPreface)))
	frames := http2.NewFramer(conn, conn)
	frames.ReadMetaHeaders = hpack.NewDecoder(4096, nil)
	if err == nil {
		err = frames.WriteSettings()
	}
	var answer frameAnswer
	for err == nil {
		var frame http2.Frame
		frame, err = frames.ReadFrame()
		if headers, isRequest := frame.(*http2.MetaHeadersFrame); isRequest {
			answer = s.record(headers)
		}
		if part, ok := frame.(interface{ StreamEnded() bool }); ok && part.StreamEnded() {
			err = answer(frames, frame.Header().StreamID)
		}
	}
}

func (s *frameServer) record(request *http2.MetaHeadersFrame) frameAnswer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	return s.answers[min(len(s.requests), len(s.answers))-1]
}

func (s *frameServer) received() []*http2.MetaHeadersFrame {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

func (s *frameServer) direct() http.RoundTripper {
	return send.Direct(s.Client().Transport.(*http.Transport))
}

func (s *frameServer) clientWithTimeout() http.RoundTripper {
	return send.Through(&http.Client{Transport: s.Client().Transport, Timeout: time.Minute})
}

// copying passes on a copy of each request, as a transport that adds a header must.
type copying struct{ next http.RoundTripper }

func (c copying) RoundTrip(r *http.Request) (*http.Response, error) {
	return c.next.RoundTrip(r.Clone(r.Context()))
}

func (s *frameServer) copyingClient() http.RoundTripper {
	return send.Through(&http.Client{Transport: copying{s.Client().Transport}})
}

func (s *frameServer) do(ctx context.Context, c call, transport http.RoundTripper) (*send.Response, error) {
	c.url = s.URL
	return c.by(ctx, &send.Sender{API: transport, MaxReply: maxReply})
}

func writes() []call {
	return []call{{method: "POST"}, {method: "DELETE"}, {method: "GET"}, {method: "PUT", body: "{}"}}
}

func TestHTTP2NeverRepeatsAWriteThatMayHaveBeenProcessed(t *testing.T) {
	for name, fault := range map[string]frameAnswer{
		"PROTOCOL_ERROR": reset(http2.ErrCodeProtocol),
		"INTERNAL_ERROR": reset(http2.ErrCodeInternal),
		"GOAWAY":         goAwayAfter,
	} {
		for i, transport := range []func(*frameServer) http.RoundTripper{
			(*frameServer).direct, (*frameServer).clientWithTimeout, (*frameServer).copyingClient,
		} {
			for _, write := range writes() {
				t.Run(fmt.Sprint(name, "/", i, "/", write.method), func(t *testing.T) {
					api := newFrameServer(t, noContent, fault, noContent)
					if _, err := api.do(t.Context(), write, transport(api)); err != nil {
						t.Fatal(err)
					}
					_, err := api.do(t.Context(), write, transport(api))
					wantError(t, err, false, "outcome is unknown")
					if count := len(api.received()) - 1; count != 1 {
						t.Errorf("it was sent %d times", count)
					}
				})
			}
		}
	}
}

func TestHTTP2RepeatsAWriteThatWasNotProcessed(t *testing.T) {
	for name, fault := range map[string]frameAnswer{"REFUSED_STREAM": reset(http2.ErrCodeRefusedStream), "GOAWAY": goAwayBefore} {
		for i, transport := range []func(*frameServer) http.RoundTripper{(*frameServer).direct, (*frameServer).clientWithTimeout} {
			for _, write := range writes() {
				t.Run(fmt.Sprint(name, "/", i, "/", write.method), func(t *testing.T) {
					api := newFrameServer(t, fault, noContent)
					response, err := api.do(t.Context(), write, transport(api))
					if err != nil || response.Status != http.StatusNoContent || len(api.received()) != 2 {
						t.Errorf("got %v, %v after %d requests", response, err, len(api.received()))
					}
				})
			}
		}
	}
}

func TestAWriteThatIsAlwaysRefusedWasNotSent(t *testing.T) {
	t.Parallel()
	api := newFrameServer(t, reset(http2.ErrCodeRefusedStream))
	_, err := api.do(t.Context(), call{}, api.direct())
	wantError(t, err, true, "without processing it")
	if len(api.received()) != 5 {
		t.Errorf("%d tries, want 5", len(api.received()))
	}
}

func TestAWriteWithNoBodyStatesItsLength(t *testing.T) {
	api := newFrameServer(t, noContent)
	if _, err := api.do(t.Context(), call{}, api.direct()); err != nil {
		t.Fatal(err)
	}
	request := api.received()[0]
	if !request.StreamEnded() || !slices.Contains(request.Fields, hpack.HeaderField{Name: "content-length", Value: "0"}) {
		t.Errorf("sent %v, with more to come: %t", request.Fields, !request.StreamEnded())
	}
}

func TestAWriteWithNoBodyCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	api := newFrameServer(t, func(*http2.Framer, uint32) error {
		cancel()
		return nil
	})
	_, err := api.do(ctx, call{}, api.direct())
	wantError(t, err, false, "canceled")
}
