//go:build e2e

package client

import (
	"context"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// Go connects the official Go client to a server, until the test ends. Its person accepts every question.
func Go(t *testing.T, to Endpoint) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "0"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: Object{"confirm": true}}, nil
		},
	})
	session, err := client.Connect(t.Context(), goTransport(t, to), nil)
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

func goTransport(t *testing.T, to Endpoint) mcp.Transport {
	if to.URL == "" {
		return &mcp.CommandTransport{Command: to.Command.Cmd(context.WithoutCancel(t.Context()))} // Close stops it
	}
	return &mcp.StreamableClientTransport{Endpoint: to.URL, HTTPClient: oauth2.NewClient(t.Context(), to.Tokens)}
}
