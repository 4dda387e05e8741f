package openapi2mcp_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// The document is JSON or YAML that the program already has, such as huma's api.OpenAPI().YAML().
func ExampleNewServer() {
	document := []byte(`
openapi: 3.1.0
info: {title: Greeter, version: "1"}
paths:
  /greetings/{name}:
    get:
      operationId: getGreeting
      parameters: [{name: name, in: path, required: true, schema: {type: string}}]`)
	api := http.NewServeMux()
	api.HandleFunc("GET /greetings/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"length": %d}`, len(r.PathValue("name")))
	})

	ctx := context.Background()
	server, err := openapi2mcp.NewServer(ctx, parse.Options{Content: document}, runtimeapi.Options{APIHandler: api})
	if err != nil {
		log.Fatal(err)
	}
	result := server.Call(ctx, nil, "greeter_get_greeting", map[string]string{"name": "world"})
	fmt.Println(result.Content[0].(*mcp.TextContent).Text)
	// Output: {"status":200,"data":{"length":5}}
}

// The document is kin-openapi's, as oapi-codegen's GetSwagger returns it, and the tools join an MCP server of your own.
func ExampleNewServer_kinOpenAPI() {
	model, err := openapi3.NewLoader().LoadFromFile("examples/notes/openapi.yaml")
	if err != nil {
		log.Fatal(err)
	}
	document := parse.Options{Model: model, Include: []string{"attachments"}}
	server, err := openapi2mcp.NewServer(context.Background(), document, runtimeapi.Options{})
	if err != nil {
		log.Fatal(err)
	}
	own := mcp.NewServer(&mcp.Implementation{Name: "mine"}, &mcp.ServerOptions{Instructions: server.Instructions()})
	server.AddTo(own)
	fmt.Println(server.Tools()[0].Name)
	// Output: notes_add_attachment
}

func TestADocumentInMemory(t *testing.T) {
	folder := h.Write(t, map[string]string{"item.yaml": "get: {operationId: beside}"})
	for want, document := range map[string]parse.Options{
		"t_beside":             {Spec: filepath.Join(folder, "absent.yaml"), Content: []byte(h.Document("paths: {/a: {$ref: item.yaml}}"))},
		"<document>:3":         {Content: []byte(h.Document("paths: {/a: {get: {}}, /b: {$ref: '#/nothing'}}"))},
		"<document>":           {Content: []byte{}},
		"no document is given": {},
		"both":                 {Content: []byte("{}"), Model: &openapi3.T{}},
	} {
		var said strings.Builder
		options := runtimeapi.Options{APIHandler: http.NotFoundHandler(), Logger: slog.New(slog.NewTextHandler(&said, nil))}
		if server, err := openapi2mcp.NewServer(t.Context(), document, options); err != nil {
			said.WriteString(err.Error())
		} else {
			said.WriteString(server.Tools()[0].Name)
		}
		h.Contains(t, said.String(), want)
	}
}
