package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestAServerWithNoAddressServesStandardInputToItsEnd(t *testing.T) {
	folder := h.Write(t, map[string]string{"in": `{"jsonrpc":"2.0","id":1,"method":"ping"}`, "out": ""})
	replace := func(stream **os.File, name string) {
		file, err := os.OpenFile(filepath.Join(folder, name), os.O_RDWR, 0)
		h.Must(t, err)
		original := *stream
		*stream = file
		t.Cleanup(func() {
			*stream = original
			_ = file.Close() // the server has closed its input
		})
	}
	replace(&os.Stdin, "in")
	replace(&os.Stdout, "out")

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second) // ends a server that listens for HTTP
	defer cancel()
	options := runtimeapi.Options{BaseURL: h.NewAPI(t, nil).URL}
	h.Must(t, run(ctx, h.Parse(t, h.Document(document)).Catalog, options, nil, io.Discard, nil))
	answer, err := os.ReadFile(filepath.Join(folder, "out"))
	h.Must(t, err)
	h.Contains(t, string(answer), `"id":1,"result":{}`)
}
