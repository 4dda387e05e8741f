package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"testing"
	"testing/fstest"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestPack(t *testing.T) {
	files := fstest.MapFS{"openapi2mcp": {Data: []byte("program"), Mode: 0o755}}

	content, extension, err := pack(files, "windows")
	h.Must(t, err)
	zipped, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	h.Must(t, err)
	if program, _ := fs.ReadFile(zipped, "openapi2mcp"); extension != ".zip" || string(program) != "program" {
		t.Errorf("a %s that holds %q", extension, program)
	}

	content, extension, err = pack(files, "darwin")
	h.Must(t, err)
	decompressed, err := gzip.NewReader(bytes.NewReader(content))
	h.Must(t, err)
	header, err := tar.NewReader(decompressed).Next()
	h.Must(t, err)
	if extension != ".tar.gz" || header.Name != "openapi2mcp" || header.Mode != 0o755 {
		t.Errorf("a %s that holds %+v", extension, header)
	}
}
