//go:build e2e

package client

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

//go:embed driver.mjs
var driver string

// Library is an npm package under @modelcontextprotocol.
type Library string

// The official TypeScript clients.
const (
	// V1 begins with the handshake of 2025-11-25.
	V1 Library = "sdk"
	// V2 speaks 2026-07-28 where the server does.
	V2 Library = "client"
)

// TypeScript is a connected TypeScript client. It makes one request at a time.
type TypeScript struct {
	// Answer is the person's answer to any question: accept or decline.
	Answer string
	// Questions are those that the last request put to the person.
	Questions []string

	commands *json.Encoder
	replies  *json.Decoder
}

type command struct {
	Method string              `json:"method"`
	Params *mcp.CallToolParams `json:"params,omitempty"`
	Answer string              `json:"answer,omitempty"`
}

type reply struct {
	Result    json.RawMessage
	Error     string
	Questions []string
}

// Connect connects the library's client to a server, until the test ends.
func (l Library) Connect(t *testing.T, to Endpoint) *TypeScript {
	t.Helper()
	settings, err := json.Marshal(
		Object{"library": l, "server": Object{"url": to.URL, "command": to.Command.Path, "args": to.Command.Args}})
	if err != nil {
		t.Fatal(err)
	}
	node := process.New(t, "node", "--input-type=module", "--eval", driver, string(settings))
	node.Env = to.Command.Env
	cmd := node.Cmd(t.Context())
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		t.Fatal(err)
	}
	cmd.Stderr = t.Output()
	cmd.Cancel = stdin.Close // at the end of its input the driver closes the client, which stops a stdio server
	cmd.WaitDelay = process.HangLimit
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cmd.Wait(); !cmd.ProcessState.Success() {
			t.Errorf("@modelcontextprotocol/%s: %v", l, err)
		}
	})
	return &TypeScript{Answer: "decline", commands: json.NewEncoder(stdin), replies: json.NewDecoder(stdout)}
}

// Revision returns the revision of the protocol that V2 negotiated.
func (c *TypeScript) Revision(ctx context.Context) (string, error) {
	return request[string](ctx, c, command{Method: "revision"})
}

// ListTools lists the tools. From then on, the client checks each result against its tool's output schema.
func (c *TypeScript) ListTools(ctx context.Context, _ *mcp.ListToolsParams) (*mcp.ListToolsResult, error) {
	return request[*mcp.ListToolsResult](ctx, c, command{Method: "list"})
}

// CallTool calls a tool, with an AbortSignal that fires when ctx ends.
func (c *TypeScript) CallTool(ctx context.Context, params *mcp.CallToolParams) (*mcp.CallToolResult, error) {
	return request[*mcp.CallToolResult](ctx, c, command{Method: "call", Params: params, Answer: c.Answer})
}

func request[Result any](ctx context.Context, c *TypeScript, what command) (result Result, err error) {
	if err := c.commands.Encode(what); err != nil {
		return result, err
	}
	replies := make(chan error, 1)
	var r reply
	go func() { replies <- c.replies.Decode(&r) }()
	select {
	case err = <-replies:
	case <-ctx.Done():
		err = errors.Join(c.commands.Encode(command{Method: "abort"}), <-replies)
	}
	if err != nil {
		return result, fmt.Errorf("no reply from the TypeScript client: %w", err)
	}
	c.Questions = r.Questions
	if r.Error != "" {
		return result, errors.New(r.Error)
	}
	err = json.Unmarshal(r.Result, &result)
	return result, err
}
