package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"

	"github.com/getkin/kin-openapi/routers"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// outcome is one pass over one document.
type outcome struct {
	pass       pass
	operations int
	refusals   []refusal
}

type refusal struct {
	route     string
	arguments json.RawMessage
	reason    error
}

// caller calls the tools of a server whose API is the checker.
type caller struct {
	client *rpc.Client
	api    *checker
	tools  map[string]gjson.Result // as listed, by method and path
}

// makePasses makes each pass over every operation that kin-openapi finds, so one that has no tool counts as refused.
func makePasses(ctx context.Context, document string) ([]outcome, error) {
	routes, err := loadRoutes(document)
	if err != nil {
		return nil, err
	}
	parsed, err := parse.Parse(ctx, parse.Options{Spec: document})
	if err != nil {
		return nil, err
	}
	c := caller{api: &checker{}}
	api := httptest.NewServer(c.api)
	defer api.Close()
	server, err := runtimeapi.New(parsed.Catalog, runtimeapi.Options{
		BaseURL:   api.URL + basePath,
		Mode:      runtimeapi.ModeDirect,
		RateLimit: -1,
		Logger:    slog.New(slog.DiscardHandler), // it would warn of each delete
	})
	if err != nil {
		return nil, err
	}
	handler, err := server.Handler(ctx)
	if err != nil {
		return nil, err
	}
	endpoint := httptest.NewServer(handler)
	defer endpoint.Close()
	if err := c.connect(ctx, endpoint.Client(), endpoint.URL, parsed.Catalog); err != nil {
		return nil, err
	}

	var outcomes []outcome
	for _, p := range passes() {
		o := outcome{pass: p, operations: len(routes)}
		for _, route := range routes {
			if arguments, err := c.call(ctx, route, p); err != nil {
				o.refusals = append(o.refusals, refusal{route.Method + " " + route.Path, arguments, err})
			}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

// connect lists the tools. The catalog says only which operation each one stands for.
func (c *caller) connect(ctx context.Context, client *http.Client, url string, served *catalog.Catalog) (err error) {
	if c.client, err = rpc.Connect(ctx, &rpc.HTTP{Client: client, URL: url}); err != nil {
		return err
	}
	routes := map[string]string{}
	for _, op := range served.Operations {
		routes[op.Name] = op.Method + " " + op.Path
	}
	listed, _, err := c.client.Tools(ctx)
	c.tools = map[string]gjson.Result{}
	for _, tool := range listed {
		c.tools[routes[tool.Get("name").Str]] = tool
	}
	return err
}

func (c *caller) call(ctx context.Context, route *routers.Route, p pass) (json.RawMessage, error) {
	tool, listed := c.tools[route.Method+" "+route.Path]
	if !listed {
		return nil, errors.New("no tool is listed")
	}
	var s sampler
	arguments, err := json.Marshal(s.arguments(tool, p.depth))
	if err != nil {
		return nil, err
	}
	checked := c.api.expect(route, s.markers)
	result, err := c.client.Call(ctx, tool.Get("name").Str, arguments)
	select {
	case fault := <-checked:
		return arguments, cmp.Or(fault, err)
	default:
		return arguments, cmp.Or(err, fmt.Errorf("the server refused it: %s", result.Text()))
	}
}
