package feature

import (
	"context"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func allCases() []Case { return slices.Concat(Replies(), Signing(), Jobs()) }

func startAPI(t testing.TB) (url string) {
	api := httptest.NewServer(tracker.New())
	t.Cleanup(api.Close)
	return api.URL
}

func newServer(t testing.TB, c Case, apiURL string) Server {
	files := t.TempDir()
	library, err := NewLibrary(t.Context(), c, apiURL, files)
	h.Must(t, err)
	if c.ByDoOnly {
		return Server{Call: library.Do, Files: files}
	}
	return Server{Call: library.Call, Files: files}
}

func TestEachJobPassesARightResultAndFailsAWrongOne(t *testing.T) {
	apiURL := startAPI(t)
	for _, c := range allCases() {
		if strings.HasSuffix(c.Name, "MB") || c.Calls > 5 {
			continue // the same job has a smaller case
		}
		t.Run(c.Name, func(t *testing.T) {
			server := newServer(t, c, apiURL)
			call := server.Call
			spoils := false
			server.Call = func(ctx context.Context, tool, arguments string) (Result, error) {
				result, err := call(ctx, tool, arguments)
				if spoils {
					result.Data = strings.ReplaceAll(result.Data, "1", "2") + "0"
					h.Must(t, os.WriteFile(filepath.Join(server.Files, "tickets.json"), []byte("{}"), 0o600))
				}
				return result, err
			}
			job, err := c.Prepare(t.Context(), server)
			h.Must(t, err)
			h.Must(t, job())
			spoils = true
			if job() == nil {
				t.Error("a wrong result passes")
			}
		})
	}
}

func TestTheAPIRefusesAWrongCredential(t *testing.T) {
	apiURL := startAPI(t)
	for _, c := range Signing()[:3] {
		c.Credentials[len(c.Credentials)-1] += "x"
		job, err := c.Prepare(t.Context(), newServer(t, c, apiURL))
		h.Must(t, err)
		if job() == nil {
			t.Errorf("%s passes with a wrong credential", c.Name)
		}
	}
}

// BenchmarkCases is for profiles. Its times include the API's work and the checks, and its profile leaves out a script's process.
func BenchmarkCases(b *testing.B) {
	apiURL := startAPI(b)
	for _, c := range allCases() {
		b.Run(c.Name, func(b *testing.B) {
			job, err := c.Prepare(b.Context(), newServer(b, c, apiURL))
			h.Must(b, err)
			b.ReportAllocs()
			for b.Loop() {
				h.Must(b, job())
			}
		})
	}
}
