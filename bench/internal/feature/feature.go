// Package feature has a job for each feature of a server, on the API of package tracker. Every job checks its result.
package feature

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
)

// Case is one use of a feature, on an input of one size.
type Case struct {
	Name string
	// Baseline names the case that does the same work without the feature, if there is one.
	Baseline string
	// Calls is the number of calls in one job, if its cost is given for each call.
	Calls int
	// ByDo says that Server.Do has the feature. ByDoOnly says that nothing else has.
	ByDo, ByDoOnly bool
	// Credentials are the server's variables, each as NAME=VALUE.
	Credentials []string
	// Prepare returns the job, which may be run many times.
	Prepare func(context.Context, Server) (Job, error)
}

// Job uses a feature once, and fails if the result is wrong.
type Job func() error

// Server is a running server whose prefix is "api".
type Server struct {
	// Call calls a tool. A result that reports a failure is an error.
	Call func(ctx context.Context, tool, arguments string) (Result, error)
	// Files is the folder to which the server saves.
	Files string
}

// Result is what a job reads of a tool's result. Each field is JSON, or empty.
type Result struct{ Data, Held, Next string }

// ParseResult reads the JSON that a model gets.
func ParseResult(envelope string) Result {
	var result Result
	for key, value := range gjson.Parse(envelope).AllRaw() {
		switch key {
		case "data":
			result.Data = value
		case "held":
			result.Held = value
		case "next":
			result.Next = value
		}
	}
	return result
}

// size is a number of tickets, with about the size of their compact JSON.
type size struct {
	name    string
	tickets int
}

func size1KB() size   { return size{"1 KB", 1} }
func size30KB() size  { return size{"30 KB", 24} }
func size300KB() size { return size{"300 KB", 240} }
func size3MB() size   { return size{"3 MB", 2400} }

// arguments are those that list all the tickets in one reply.
func (s size) arguments() string { return fmt.Sprintf(`{"size":%d}`, s.tickets) }

const listTool = "api_list_tickets"

func tokenCredentials() []string { return []string{"API_MCP_AUTH_TOKEN=" + tracker.Token} }

// toJSON is for values that always have JSON.
func toJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// checkedCall returns the job that makes one call and checks its result.
func checkedCall(ctx context.Context, server Server, tool, arguments string, check func(Result) error) Job {
	return func() error {
		result, err := server.Call(ctx, tool, arguments)
		if err != nil {
			return err
		}
		return check(result)
	}
}
