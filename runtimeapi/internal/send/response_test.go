package send_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

func compress[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var compressed bytes.Buffer
	w := newWriter(&compressed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return compressed.String()
}

func newFlateWriter(w io.Writer) *flate.Writer {
	writer, _ := flate.NewWriter(w, flate.DefaultCompression)
	return writer
}

func encoded(status int, body string, encodings ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Encoding"] = encodings
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestEncodingsAreUndone(t *testing.T) {
	const text = `{"a":1}`
	gzipped := compress(gzip.NewWriter, text)
	for name, api := range map[string]http.HandlerFunc{
		"gzip":         encoded(200, gzipped, "gzip"),
		"x-gzip":       encoded(200, gzipped, "X-Gzip"),
		"deflate":      encoded(200, compress(zlib.NewWriter, text), "deflate"),
		"bare deflate": encoded(200, compress(newFlateWriter, text), "deflate"),
		"a list":       encoded(200, compress(zlib.NewWriter, gzipped), "gzip, identity, deflate"),
		"two headers":  encoded(200, compress(zlib.NewWriter, gzipped), "gzip", "deflate"),
		"a charset":    encoded(200, text, "UTF-8"),
	} {
		if response, err := read().over(t, api); err != nil || response.Body != text || response.Incomplete != "" {
			t.Errorf("%s: got %v, %v", name, response, err)
		}
	}
}

func TestAnUnknownEncodingIsNeverData(t *testing.T) {
	for encoding, says := range map[string]string{
		"br": `"br"`, "zstd": `"zstd"`, "gzip, br": `"br"`, "gzip,gzip,gzip,gzip,gzip": "more than 4 times",
	} {
		_, err := read().to(t.Context(), encoded(200, "\x0b\x01\x80", encoding))
		wantError(t, err, false, says)
		for status, c := range map[int]call{201: {}, 302: read(), 404: read()} {
			response, err := c.to(t.Context(), encoded(status, "\x0b\x01\x80", encoding))
			if err != nil || response.Status != status || response.Body != "" || !strings.Contains(response.Incomplete, says) {
				t.Errorf("%s: got %v, %v", encoding, response, err)
			}
		}
	}
	if response, err := read().to(t.Context(), encoded(200, "", "br")); err != nil || response.Incomplete != "" {
		t.Errorf("with no body: got %v, %v", response, err)
	}
}

func TestSwitchingProtocolsIsNotWaitedFor(t *testing.T) {
	upgrade := func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		_, _ = io.Copy(io.Discard, conn)
	}
	_, err := read().over(t, upgrade)
	wantError(t, err, false, "another protocol")
	response, err := call{}.over(t, upgrade)
	if err != nil || response.Status != http.StatusSwitchingProtocols || !strings.Contains(response.Incomplete, "another protocol") {
		t.Errorf("a write got %v, %v", response, err)
	}
}

func TestTheLimitOnABody(t *testing.T) {
	text := strings.Repeat("0123456789", maxReply/5)
	for _, length := range []int{1, 4 << 10, maxReply, maxReply + 1, len(text)} {
		response, err := read().over(t, encoded(200, compress(gzip.NewWriter, text[:length]), "gzip"))
		if err != nil {
			t.Fatal(err)
		}
		if response.Body != text[:min(length, maxReply)] || (response.Incomplete != "") != (length > maxReply) {
			t.Errorf("of %d bytes came %d, with the note %q", length, len(response.Body), response.Incomplete)
		}
	}
}

func TestOnlyALiveStreamIsLeft(t *testing.T) {
	for _, c := range []struct {
		mediaType string
		enough    int
		pause     time.Duration
		left      bool
	}{
		{"text/event-stream", 10, time.Second / 10, true},
		{"application/x-ndjson", 10, time.Second / 10, true},
		{"application/x-ndjson", 10, 0, false},
		{"application/x-ndjson", 0, time.Second, false},
		{"application/x-ndjson", 1000, time.Second, false},
		{"text/plain", 10, time.Second, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			reading := read()
			reading.plan.Enough = c.enough
			response, err := reading.to(t.Context(), func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", c.mediaType)
				for range 50 {
					if _, err := fmt.Fprintln(w, "{}"); err != nil {
						return
					}
					time.Sleep(c.pause)
				}
			})
			if err != nil || strings.Contains(response.Incomplete, "still running") != c.left {
				t.Errorf("%v: got %v, %v", c, response, err)
			}
			time.Sleep(time.Second) // the handler wakes, and ends
		})
	}
}

func TestAReplyWaitsForMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := memory.NewBudget(maxReply)
		other := budget.NewShare()
		if err := other.TryGrow(10 * maxReply); err != nil {
			t.Fatal(err)
		}
		withShare := func() context.Context {
			ctx, cancel := context.WithTimeout(memory.WithShare(t.Context(), budget.NewShare()), time.Minute)
			t.Cleanup(cancel)
			return ctx
		}
		api := encoded(http.StatusCreated, strings.Repeat("a", maxReply))

		_, err := read().to(withShare(), api)
		wantError(t, err, false, "waiting for memory")
		response, err := call{}.to(withShare(), api)
		if err != nil || response.Status != http.StatusCreated || !strings.Contains(response.Incomplete, "waiting for memory") {
			t.Fatalf("a write lost its status or its note: %v", err)
		}

		time.AfterFunc(time.Second, other.Release)
		if response, err := read().to(withShare(), api); err != nil || len(response.Body) != maxReply {
			t.Errorf("once memory was free: %v", err)
		}
	})
}
