package main

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

func TestTheLoginCommandNamesTheDocumentAndNoSecret(t *testing.T) {
	absolute, err := filepath.Abs("api.yaml")
	h.Must(t, err)
	for spec, want := range map[string]string{
		"api.yaml":                      absolute,
		"https://api.test/spec":         "https://api.test/spec",
		"https://api.test/spec?key=abc": "SPEC",
		"https://ann:abc@api.test/spec": "SPEC",
		"-":                             "SPEC",
	} {
		got := loginArguments(parse.Options{Spec: spec, Overlays: []string{"api.yaml"}}, "t")
		if diff := cmp.Diff([]string{want, "--prefix", "t", "--overlay", absolute}, got); diff != "" {
			t.Errorf("%s: %s", spec, diff)
		}
	}
}

func TestLoginAndLogoutTakeADocument(t *testing.T) {
	folder := h.Write(t, map[string]string{"api.yaml": h.Operation("GET /x", "summary: X")})
	rest := " " + filepath.Join(folder, "api.yaml") + " --prefix t --base-url http://127.0.0.1:1 --login-folder " + folder
	h.Contains(t, command(t, 1, "login"+rest), "T_MCP_LOGIN_CLIENT_ID")
	h.Contains(t, command(t, 0, "logout"+rest), "No login is stored for http://127.0.0.1:1")
	h.Contains(t, command(t, 0, "login --help"), "--device", "--base-url", "!--max-result")
}
