// Package harness gives tests a real server for a document, with a real client and a loopback API.
package harness

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// Setup describes a server under test.
type Setup struct {
	Document string // in which $API is the API's URL
	API      http.HandlerFunc
	Options  runtimeapi.Options
	Env      map[string]string
	Client   mcp.ClientOptions
	// Revision is the protocol revision that the client speaks. The default is the newest.
	Revision string
}

// Rig is a running Setup.
type Rig struct {
	Client
	API    *API
	Server *runtimeapi.Server
}

// Start connects a client to a new server over stdio.
func Start(t testing.TB, setup Setup) *Rig {
	t.Helper()
	rig := &Rig{API: NewAPI(t, setup.API)}
	options := setup.Options
	if !strings.Contains(setup.Document, "url: $API}") && options.APIHandler == nil {
		options.BaseURL = cmp.Or(options.BaseURL, rig.API.URL)
	}
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	options.Getenv = func(name string) string { return setup.Env[name] }
	var err error
	rig.Server, err = runtimeapi.New(Parse(t, strings.ReplaceAll(setup.Document, "$API", rig.API.URL)).Catalog, options)
	Must(t, err)

	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(rig.Server.ServeStdio(context.Background(), serverIn, serverOut)) }()
	rig.Client = Connect(t, &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &setup.Client, setup.Revision)
	return rig
}
