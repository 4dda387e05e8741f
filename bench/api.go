package main

import (
	"context"
	_ "embed" // for the document
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

// callsDocument describes newAPI. Its operation ids are single words, which survive every peer's
// renaming, and its request schemas are inline, so that no peer lists a reference.
//
//go:embed calls.json
var callsDocument string

const (
	rows1KB   = 13
	rows30KB  = 400
	rows300KB = 4000
	rows3MB   = 40_000
	rows10MB  = 130_000

	noteTitle   = "Hello"
	uploadBytes = 30000
)

func rowName(i int) string { return fmt.Sprintf("row-%d-name", i) }

func rowsReply(count int) []byte {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"id":%d,"name":%q,"open":true,"score":0.5,"tags":["a","b"]}`, i, rowName(i))
	}
	return []byte(`{"items":[` + strings.Join(rows, ",") + `]}`)
}

// newAPI returns the API that all products call. It refuses a body that is not what the document describes.
func newAPI() http.Handler {
	// Each is made when it is first asked for, so that the largest is not in the heap of a server with the API in process.
	replies := map[string]func() []byte{}
	for _, count := range []int{rows1KB, rows30KB, rows300KB, rows3MB, rows10MB} {
		replies[strconv.Itoa(count)] = sync.OnceValue(func() []byte { return rowsReply(count) })
	}
	reply := func(w http.ResponseWriter, count string, understood bool) {
		if !understood || replies[count] == nil {
			http.Error(w, "the request is not what the document describes", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(replies[count]())))
		_, _ = w.Write(replies[count]()) // the caller checks what arrives
	}

	short := strconv.Itoa(rows1KB)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /rows", func(w http.ResponseWriter, r *http.Request) { reply(w, r.FormValue("count"), true) })
	routes.HandleFunc("POST /note", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		reply(w, short, err == nil && gjson.GetBytes(body, "title").Str == noteTitle)
	})
	routes.HandleFunc("POST /form", func(w http.ResponseWriter, r *http.Request) { reply(w, short, r.PostFormValue("title") == noteTitle) })
	routes.HandleFunc("POST /upload", func(w http.ResponseWriter, r *http.Request) {
		_, file, err := r.FormFile("file")
		reply(w, short, err == nil && file.Size >= uploadBytes)
	})
	return routes
}

// serveInProcess serves stdio with the API as a handler, so its figures include the API's own work.
func serveInProcess(ctx context.Context, spec string) error {
	parsed, err := parse.Parse(ctx, parse.Options{Spec: spec})
	if err != nil {
		return err
	}
	return cli.NewSettings(runtimeapi.Options{APIHandler: newAPI(), Scripts: script.Engine{}}).Serve(ctx, parsed.Catalog)
}
