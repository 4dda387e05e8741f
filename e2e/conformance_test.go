//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

const conformanceFixture = "testdata/conformance/"

// testConformance runs the official suite, which also fails if an expected failure passes.
func (p product) testConformance(t *testing.T) {
	folder := p.generateToBuild(t, conformanceFixture+"openapi.yaml", "--prefix", "test", "--strict")
	if err := os.CopyFS(folder, os.DirFS(conformanceFixture+"extension")); err != nil {
		t.Fatal(err)
	}
	process.New(t, "go", "build", "-C", folder, "-tags", "e2e", asBuildCompiles, "-ldflags=-s -w", "-o", "test-mcp").Run(t)
	server := process.New(t, filepath.Join(folder, "test-mcp"), "--base-url", startAPI(t, conformanceAPI()))

	for _, revision := range []string{currentRevision, earlierRevision} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			report, _ := process.New(t, npmPrograms+"conformance", "server", "--url", overHTTP(t, server).URL,
				"--requirements", revision, "--expected-failures", conformanceFixture+revision+".yaml").Run(t)
			_, summary, _ := strings.Cut(report, "=== SUMMARY ===")
			t.Log(summary)
		})
	}
}

func conformanceAPI() http.Handler {
	text := replyWith("text/plain", "This is a simple text response for testing.")
	api := http.NewServeMux()
	api.Handle("GET /text/", text)
	api.Handle("DELETE /text/", text)
	api.Handle("GET /image", replyWith("image/png", "\x89PNG\r\n\x1a\n"))
	api.Handle("GET /audio", replyWith("audio/wav", "RIFF\x04\x00\x00\x00WAVE"))
	api.Handle("GET /file", replyWith("application/pdf", "%PDF-1.7\n\xff\x00"))
	api.HandleFunc("GET /items/{id}", func(w http.ResponseWriter, r *http.Request) {
		replyWith("application/json", fmt.Sprintf(`{"id":%q}`, r.PathValue("id")))(w, r)
	})
	api.HandleFunc("GET /error", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "This tool intentionally returns an error for testing", http.StatusInternalServerError)
	})
	api.HandleFunc("GET /slow", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(5 * time.Second) // the suite wants three reports of progress, and they come once a second
		text(w, r)
	})
	return api
}
