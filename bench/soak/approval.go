package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// approve runs a script whose queue needs approval. Another user tries the approval first, and then the caller sends it twice at once.
// The API notices if that sends anything twice.
func (c *caller) approve(ctx context.Context, k call) error {
	own, err := c.connectToBeAsked(ctx, c.transport.User)
	if err != nil {
		return err
	}
	defer own.Close()
	other, err := c.connectToBeAsked(ctx, "another user")
	if err != nil {
		return err
	}
	defer other.Close()

	tool, arguments := k.request()
	request := mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	question, err := callWith(ctx, own, request)
	if err != nil {
		return fmt.Errorf("%+v: %w", k, err)
	}
	if question.RequestState == "" {
		return c.judgeAnswers(k, question) // the script did not reach its end
	}
	request.RequestState = question.RequestState
	request.InputResponses = mcp.InputResponseMap{"confirm": &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": true}}}

	_, err = callWith(ctx, other, request)
	if !errors.As(err, new(*jsonrpc.Error)) || c.api.hasWritten(k.changes()[1].token) {
		return errors.Join(fmt.Errorf("%+v: the queue did not wait for its own caller's approval", k), err)
	}

	answers := make([]*mcp.CallToolResult, 2)
	var both errgroup.Group
	for i := range answers {
		both.Go(func() (err error) {
			answers[i], err = callWith(ctx, own, request)
			return err
		})
	}
	if err := both.Wait(); err != nil {
		return fmt.Errorf("approving %+v: %w", k, err)
	}
	c.tally.approvalsReplayed.Add(1)
	return c.judgeAnswers(k, answers...)
}

// callWith takes a copy of the request, as the SDK writes to it.
func callWith(ctx context.Context, session *mcp.ClientSession, request mcp.CallToolParams) (*mcp.CallToolResult, error) {
	return session.CallTool(ctx, &request)
}

// judgeAnswers counts the answers to one script as one call, which has succeeded if any of them has.
func (c *caller) judgeAnswers(k call, answers ...*mcp.CallToolResult) error {
	var result rpc.Result
	for _, answer := range answers {
		text, err := json.Marshal(answer)
		if err != nil {
			return err
		}
		result = rpc.Result{JSON: string(text)}
		echoed, err := k.judge(result)
		if err != nil {
			return err
		}
		if echoed {
			c.tally.count(k, result, true)
			return c.wantQueueSent(k)
		}
	}
	c.tally.count(k, result, false)
	return nil
}

// connectToBeAsked returns the SDK's client, as the caller's own speaks a revision in which it cannot be asked.
func (c *caller) connectToBeAsked(ctx context.Context, user string) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "soak", Version: "1"}, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	asUser := &http.Client{Transport: userTransport{user, c.transport.Client.Transport}, Timeout: patience}
	return client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: c.transport.URL, HTTPClient: asUser}, nil)
}

// userTransport names a user in each request.
type userTransport struct {
	user string
	next http.RoundTripper
}

func (t userTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("X-User", t.user)
	return t.next.RoundTrip(request)
}
