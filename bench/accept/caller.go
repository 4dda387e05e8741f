package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

// trial is a server between a client and the checker.
type trial struct {
	client *rpc.Client
	api    *checker
	tools  map[string]gjson.Result // as listed, by method and path
}

// try makes each pass over every operation that kin-openapi finds, so one that has no tool counts as refused.
func try(ctx context.Context, document string) ([]outcome, error) {
	routes, err := loadRoutes(document)
	if err != nil {
		return nil, err
	}
	parsed, err := parse.Parse(ctx, parse.Options{Spec: document})
	if err != nil {
		return nil, err
	}
	t := trial{api: &checker{}}
	api := httptest.NewServer(t.api)
	defer api.Close()
	server, err := runtimeapi.New(parsed.Catalog,
		runtimeapi.Options{BaseURL: api.URL + basePath, Mode: runtimeapi.ModeDirect, RateLimit: -1})
	if err != nil {
		return nil, err
	}
	handler, err := server.Handler(ctx)
	if err != nil {
		return nil, err
	}
	endpoint := httptest.NewServer(handler)
	defer endpoint.Close()
	if err := t.connect(ctx, endpoint.Client(), endpoint.URL, parsed.Catalog); err != nil {
		return nil, err
	}

	var outcomes []outcome
	for _, p := range passes() {
		o := outcome{pass: p, operations: len(routes)}
		for _, route := range routes {
			if arguments, err := t.call(ctx, route, p); err != nil {
				o.refusals = append(o.refusals, refusal{route.Method + " " + route.Path, arguments, err})
			}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

// connect lists the tools. The catalog says only which operation each one stands for.
func (t *trial) connect(ctx context.Context, client *http.Client, url string, c *catalog.Catalog) (err error) {
	if t.client, err = rpc.Connect(ctx, &rpc.HTTP{Client: client, URL: url}); err != nil {
		return err
	}
	routes := map[string]string{}
	for _, op := range c.Operations {
		routes[op.Name] = op.Method + " " + op.Path
	}
	listed, _, err := t.client.Tools(ctx)
	t.tools = map[string]gjson.Result{}
	for _, tool := range listed {
		t.tools[routes[tool.Get("name").Str]] = tool
	}
	return err
}

func (t *trial) call(ctx context.Context, route *routers.Route, p pass) (json.RawMessage, error) {
	tool, listed := t.tools[route.Method+" "+route.Path]
	if !listed {
		return nil, errors.New("no tool is listed")
	}
	var s sampler
	arguments, err := json.Marshal(s.arguments(tool, p.depth))
	if err != nil {
		return nil, err
	}
	verdict := t.api.expect(route, s.markers)
	result, err := t.client.Call(ctx, tool.Get("name").Str, arguments)
	select {
	case fault := <-verdict:
		return arguments, cmp.Or(fault, err)
	default:
		return arguments, cmp.Or(err, fmt.Errorf("nothing was sent: %s", result.Text()))
	}
}
