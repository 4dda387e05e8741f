//go:build e2e

package client

import (
	"context"
	"maps"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// Go connects the official Go client to a server, until the test ends. Its person accepts every question.
func Go(t *testing.T, to Endpoint) *mcp.ClientSession {
	t.Helper()
	return GoOver(t, goTransport(t, to))
}

// GoOver is Go for a transport that the test has made.
func GoOver(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	return connectGo(t, transport, nil)
}

// GoUnanswered is like Go, but a call returns the server's question, for the test to answer.
func GoUnanswered(t *testing.T, to Endpoint) *mcp.ClientSession {
	t.Helper()
	return connectGo(t, goTransport(t, to), &mcp.MultiRoundTripOptions{Disabled: true})
}

// Approval returns the answer of a person who confirms a call.
func Approval() *mcp.ElicitResult {
	return &mcp.ElicitResult{Action: "accept", Content: Object{"confirm": true}}
}

func connectGo(t *testing.T, transport mcp.Transport, roundTrips *mcp.MultiRoundTripOptions) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "0"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return Approval(), nil
		},
		MultiRoundTrip: roundTrips,
	})
	session, err := client.Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("closing the Go client: %v", err)
		}
	})
	return session
}

// CommandTransport returns a transport that runs a server. Closing the client stops it.
func CommandTransport(t *testing.T, server process.Command) *mcp.CommandTransport {
	return &mcp.CommandTransport{Command: server.Cmd(context.WithoutCancel(t.Context())), TerminateDuration: process.HangLimit}
}

func goTransport(t *testing.T, to Endpoint) mcp.Transport {
	if to.URL == "" {
		return CommandTransport(t, to.Command)
	}
	ctx := context.WithValue(t.Context(), oauth2.HTTPClient, &http.Client{Transport: addHeader(to.Header)})
	return &mcp.StreamableClientTransport{Endpoint: to.URL, HTTPClient: oauth2.NewClient(ctx, to.Tokens)}
}

// addHeader is a transport that adds itself to each request.
type addHeader http.Header

func (h addHeader) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	maps.Copy(request.Header, h)
	return http.DefaultTransport.RoundTrip(request)
}
