package main

import (
	"maps"
	"os"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

func TestGoDocExplainsAPackage(t *testing.T) {
	workspace(t, nil)
	command(t, 0, "generate before.yaml --out out --package shop")
	t.Chdir("out")
	shell(t, "go mod tidy -diff")
	h.Contains(t, snapshot(t, ".")["go.mod"], "!pflag")

	options := shell(t, "go doc Options")
	for _, field := range reflect.VisibleFields(reflect.TypeFor[runtimeapi.Options]()) {
		if field.IsExported() {
			h.Contains(t, options, "\t"+field.Name)
		}
	}
	server := shell(t, "go doc Server")
	serverType := reflect.TypeFor[*runtimeapi.Server]()
	for i := range serverType.NumMethod() {
		h.Contains(t, server, "func (s *Server) "+serverType.Method(i).Name+"(")
	}
	for symbol, says := range map[string]string{
		"Options.BaseURL": "// BaseURL ",
		"Server.Call":     "\n    Call ",
		"Tool":            "server *Server",
		"Call":            "*http.Request",
		"Access":          "// NoAuth ",
		"Mode":            "ModeSearch",
	} {
		h.Contains(t, shell(t, "go doc "+symbol), says)
	}
}

// usersFile declares names that later versions of the runtime export, or that server.go imports.
const usersFile = `package shop

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type Reply struct{}

type Error struct{}

var http, slog int

func mine() (*Server, error) {
	handler := func(ctx context.Context, server *Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return server.Call(ctx, request, "shop_list_orders", nil), nil
	}
	return New(Options{Access: Access{NoAuth: true}, Tools: []Tool{{Definition: &mcp.Tool{}, Handler: handler}}})
}
`

// The first release wrote version 1 of the lock, and kept the runtime's copy in internal/runtimeapi.
func TestAnOutputOfTheFirstReleaseRegenerates(t *testing.T) {
	const generated = "// " + templates.Marker + "\n\npackage old\n"
	for _, goFile := range []string{"", "generate.go"} { // go generate sets GOFILE
		t.Setenv("GOFILE", goFile)
		workspace(t, map[string]string{
			"out/openapi2mcp.lock": "# " + templates.Marker + `
version 1
file go.mod
file internal/runtimeapi/call.go
file internal/runtimeapi/search/rank/rank.go
file server.go
tool shop_clear irreversible destructive dea0cea1bdbb
tool shop_old read - 0657b4237dbe id filename
`,
			"out/go.mod":                                  "// Created by openapi2mcp, which keeps what you add.\n\nmodule shop-mcp\n\ngo 1.25.0\n",
			"out/server.go":                               generated,
			"out/internal/runtimeapi/call.go":             generated,
			"out/internal/runtimeapi/search/rank/rank.go": generated,
			"out/mine.go":                                 usersFile,
			"out/internal/mine/mine.go":                   "package mine",
		})
		const line = "generate before.yaml --package shop --out "
		h.Contains(t, command(t, 1, line+"out --check"), "removed shop_old")
		command(t, 0, line+"out")
		if goFile == "" {
			// With the compiler's flag that --build sets, the copy is compiled once for this test and TestAGeneratedServersCommands.
			shell(t, "go build -C out -mod=readonly -gcflags=./...=-dwarf=false ./...")
		}

		command(t, 0, line+"fresh")
		want := snapshot(t, "fresh")
		got := snapshot(t, "out")
		maps.Copy(want, map[string]string{"mine.go": usersFile, "internal/mine/mine.go": "package mine", "server.go": got["server.go"]})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		if _, err := os.Stat("out/internal/runtimeapi"); err == nil {
			t.Error("a folder of the old copy is left")
		}
	}
}
