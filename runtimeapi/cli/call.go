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

func (s *Settings) call(ctx context.Context, c *catalog.Catalog, name, arguments string, dryRun bool, stdout io.Writer) error {
	if arguments == "" {
		arguments = "{}"
	}
	if !json.Valid([]byte(arguments)) {
		return Usagef(`the arguments must be JSON, like '{"id": 7}'`)
	}
	options, err := s.resolve(c)
	if err != nil {
		return err
	}
	var printed bool
	if dryRun {
		options.Confirm = runtimeapi.ConfirmOff
		options.Middleware = append(options.Middleware, func(runtimeapi.Handler) runtimeapi.Handler {
			return func(_ context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
				printed = true
				return &runtimeapi.Result{Status: http.StatusOK}, printRequest(call.Request, stdout)
			}
		})
	}
	server, err := runtimeapi.New(c, options)
	if err != nil {
		return err
	}
	defer server.WaitForRefreshes()
	answer := server.Call(ctx, nil, name, rawjson.Value(arguments))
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
