//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// product is the command under test.
type product struct {
	process.Command
	// buildFolder is where each server is compiled, by one test at a time. The go command's cache knows a package by
	// its folder and its import path. As the servers share both, their copy of the runtime is compiled only once.
	buildFolder string
}

// generate writes a document's server outside any module, and returns its folder.
func (p product) generate(t *testing.T, document string, flags ...string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "server")
	p.With("generate", document, "--out", folder).With(flags...).Run(t)
	return folder
}

// asBuildCompiles is the compiler's flag that --build sets. A go command without it would compile the runtime's copy again.
const asBuildCompiles = "-gcflags=./...=-dwarf=false"

// takeBuildFolder returns the empty buildFolder, which is the test's until it ends.
func (p product) takeBuildFolder(t *testing.T) string {
	t.Helper()
	if err := os.Mkdir(p.buildFolder, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := os.RemoveAll(p.buildFolder); err != nil {
			t.Error(err)
		}
	})
	return p.buildFolder
}

// generateToBuild is generate for a server that will be compiled.
func (p product) generateToBuild(t *testing.T, document string, flags ...string) string {
	t.Helper()
	folder := p.takeBuildFolder(t)
	p.With("generate", document, "--out", folder, "--module", "example.com/server").With(flags...).Run(t)
	return folder
}

// build generates and compiles a document's server, whose binary has the given name.
func (p product) build(t *testing.T, document, binary string, flags ...string) process.Command {
	t.Helper()
	return process.New(t, filepath.Join(p.generateToBuild(t, document, append(flags, "--build")...), binary))
}

// serveDirect lists each of a document's operations as a tool, and keeps any call from reaching the real API.
func (p product) serveDirect(t *testing.T, document string) process.Command {
	return p.With("serve", document, "--mode", "direct", "--base-url", startAPI(t, http.NotFoundHandler()))
}

func listen(t *testing.T, server process.Command) *process.Server {
	t.Helper()
	address := process.FreeAddress(t)
	return server.With("--http", address).Serve(t, address)
}

func overHTTP(t *testing.T, server process.Command) client.Endpoint {
	t.Helper()
	return client.Endpoint{URL: listen(t, server).URL() + "/mcp"}
}

func overStdio(server process.Command) client.Endpoint { return client.Endpoint{Command: server} }

// eachTransport runs a subtest over stdio and one over HTTP.
func eachTransport(t *testing.T, name string, server process.Command, test func(*testing.T, client.Endpoint)) {
	t.Run(name+"/stdio", func(t *testing.T) { test(t, overStdio(server)) })
	t.Run(name+"/http", func(t *testing.T) { test(t, overHTTP(t, server)) })
}
