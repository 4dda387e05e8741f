package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// callCommand is what the call command was given.
type callCommand struct {
	tool      string
	arguments string
	dryRun    bool
	yes       bool
	person    *terminal // nil if nobody can be asked
}

// call runs one tool, and prints its result.
func (s *Settings) call(ctx context.Context, c *catalog.Catalog, command callCommand, stdout io.Writer) error {
	if !json.Valid([]byte(command.arguments)) {
		return Usagef(`the arguments must be JSON, like '{"id": 7}'`)
	}
	options, err := s.resolve(c)
	if err != nil {
		return err
	}
	switch {
	case command.yes:
		options.Approve = func(context.Context, string) (bool, error) { return true, nil }
	case options.Approve == nil && command.person != nil:
		options.Approve = command.person.approve
	}
	var printed bool
	if command.dryRun {
		options.Confirm = runtimeapi.ConfirmOff
		options.Middleware = append(options.Middleware, func(runtimeapi.Handler) runtimeapi.Handler {
			return func(_ context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
				printed = true
				return &runtimeapi.Result{Status: http.StatusOK}, printRequest(call.Request, stdout)
			}
		})
	}
	options.Middleware = append(options.Middleware, cancelOnSignal)
	server, err := runtimeapi.New(c, options)
	if err != nil {
		return err
	}
	defer server.WaitForRefreshes()
	answer := server.Call(ctx, nil, command.tool, rawjson.Value(command.arguments))
	for _, block := range answer.Content {
		text, isText := block.(*mcp.TextContent)
		switch {
		case answer.IsError && isText:
			return errors.New(text.Text)
		case printed:
		case isText:
			fmt.Fprintln(stdout, text.Text)
		default:
			err = json.NewEncoder(stdout).Encode(block)
		}
	}
	return err
}

// cancelOnSignal makes an interrupt end the request and not the process, which may have a rotated refresh token to save.
func cancelOnSignal(next runtimeapi.Handler) runtimeapi.Handler {
	return func(ctx context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
		ctx, stop := untilSignalled(ctx)
		defer stop()
		return next(ctx, call)
	}
}

// printRequest shows a request as it is before credentials are added.
func printRequest(request *http.Request, stdout io.Writer) error {
	var header strings.Builder
	err := request.Header.Write(&header)
	fmt.Fprintf(stdout, "%s %s\n%s", request.Method, request.URL, strings.ReplaceAll(header.String(), "\r\n", "\n"))
	if err == nil && request.ContentLength != 0 {
		fmt.Fprintln(stdout)
		_, err = io.Copy(stdout, request.Body)
		fmt.Fprintln(stdout)
	}
	return err
}
