package cli

import (
	"cmp"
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

// Call runs one tool with JSON arguments, which may be "", and prints its result as a model would get it.
func (c *Commands) Call(ctx context.Context, api *catalog.Catalog, tool, arguments string) error {
	arguments = cmp.Or(arguments, "{}")
	if !json.Valid([]byte(arguments)) {
		return Usagef(`the arguments must be JSON, like '{"id": 7}'`)
	}
	options, err := c.options(api)
	if err != nil {
		return err
	}
	var printed bool
	if c.dryRun {
		options.Confirm = runtimeapi.ConfirmOff
		options.Middleware = append(options.Middleware, func(runtimeapi.Handler) runtimeapi.Handler {
			return func(_ context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
				printed = true
				return &runtimeapi.Result{Status: http.StatusOK}, printRequest(call.Request, c.Stdout)
			}
		})
	}
	options.Middleware = append(options.Middleware, cancelOnSignal)
	server, err := runtimeapi.New(api, options)
	if err != nil {
		return err
	}
	defer server.WaitForRefreshes()
	answer := server.Call(ctx, nil, tool, rawjson.Value(arguments))
	if err := failureOf(answer); err != nil || printed {
		return err
	}
	return c.print(answer)
}

// options returns the server's options, with the means to ask the person.
func (c *Commands) options(api *catalog.Catalog) (runtimeapi.Options, error) {
	options, err := c.settings.resolve(api)
	switch {
	case c.yes:
		options.Approve = func(context.Context, string) (bool, error) { return true, nil }
	case options.Approve == nil && c.person != nil:
		options.Approve = c.person.approve
	}
	return options, err
}

// failureOf returns the error that a result reports, or nil.
func failureOf(answer *mcp.CallToolResult) error {
	if !answer.IsError {
		return nil
	}
	for _, block := range answer.Content {
		if text, isText := block.(*mcp.TextContent); isText {
			return errors.New(text.Text)
		}
	}
	return errors.New("the tool failed")
}

func (c *Commands) print(answer *mcp.CallToolResult) (err error) {
	for _, block := range answer.Content {
		if text, isText := block.(*mcp.TextContent); isText {
			_, err = fmt.Fprintln(c.Stdout, text.Text)
		} else {
			err = json.NewEncoder(c.Stdout).Encode(block)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
