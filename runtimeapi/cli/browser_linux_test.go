package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestABrowserIsOpenedOnlyAtATerminal(t *testing.T) {
	// The only program on the path writes its argument to a pipe.
	folder := t.TempDir()
	pipe := filepath.Join(folder, "opened")
	h.Must(t, syscall.Mkfifo(pipe, 0o600))
	h.Must(t, os.WriteFile(filepath.Join(folder, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" >"+pipe+"\n"), 0o700))
	t.Setenv("PATH", folder)
	opened, err := os.OpenFile(pipe, os.O_RDWR, 0)
	h.Must(t, err)
	defer opened.Close()

	a := newAccount(t, codeScheme)
	logIn := func(flags string, at *terminal) {
		h.Must(t, run(t.Context(), a.catalog, a.options(), strings.Fields("login "+flags), &person{t: t}, at))
	}
	logIn("--client-id piped", nil)
	logIn("--client-id unwanted --no-browser", &terminal{})
	logIn("--client-id wanted", &terminal{})

	address := make([]byte, 4096)
	length, err := io.ReadAtLeast(opened, address, 1)
	h.Must(t, err)
	h.Contains(t, string(address[:length]), a.URL+"/authorize?client_id=wanted", "!piped", "!unwanted")
}
