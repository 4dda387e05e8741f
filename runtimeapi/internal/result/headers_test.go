package result_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestAHeadShowsItsHeaders(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: h.Operation("HEAD /x", "summary: Check"), API: func(w http.ResponseWriter, _ *http.Request) {
		for _, name := range []string{"X-Object-Owner", "Docker-Content-Digest", "Set-Cookie", "X-Auth-Token", "X-Frame-Options"} {
			w.Header().Set(name, "v")
		}
	}})
	const want = `{"docker-content-digest":"v","x-object-owner":"v"}`
	if got := rig.Succeed(t, "t_op", `{}`).Get("headers").Raw; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTextLabelledAsBytesIsReadableAndIsSavedAsItCame(t *testing.T) {
	const body = "\ufeffa,b\r\n1,2\r\n"
	folder := t.TempDir()
	rig := h.Start(t, h.Setup{
		Document: h.Operation("GET /x", "summary: Download"),
		API:      h.Reply("application/octet-stream", body),
		Options:  runtimeapi.Options{Files: folder},
	})
	h.Contains(t, rig.Succeed(t, "t_op", `{}`).Text, `"data":"a,b\r\n1,2\r\n"`)
	rig.Succeed(t, "t_op", `{"_save":"a.csv"}`)
	saved, err := os.ReadFile(filepath.Join(folder, "a.csv"))
	h.Must(t, err)
	if string(saved) != body {
		t.Errorf("saved %q, want %q", saved, body)
	}
}
