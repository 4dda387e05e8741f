package main

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

const (
	// stdioBatch keeps a warm-up and a timed batch within the burst of the default rate limit.
	stdioBatch  = 490
	httpClients = 16
)

type cost struct {
	cpu       float64 // the server's microseconds per call
	perSecond float64
	peak      int64
}

// timeCalls runs the callers side by side for a window, or until each has made most calls: once to warm up, and once timed.
func (b *bench) timeCalls(server *process.Process, most int, callers ...func() error) (c cost, err error) {
	for range 2 {
		before, err := server.Usage()
		if err != nil {
			return cost{}, server.Explain(err)
		}
		var group errgroup.Group
		var calls atomic.Int64
		began := time.Now()
		for _, call := range callers {
			group.Go(func() (err error) {
				for made := 0; err == nil && made < most && (made == 0 || time.Since(began) < b.window); made++ {
					err = call()
					calls.Add(1)
				}
				return err
			})
		}
		failure, took := group.Wait(), time.Since(began)
		after, err := server.Usage()
		if err := cmp.Or(failure, err); err != nil {
			return cost{}, err
		}
		made := float64(calls.Load())
		c = cost{float64((after.CPU - before.CPU).Microseconds()) / made, made / took.Seconds(), after.Peak}
	}
	return c, nil
}

func (b *bench) stdioCalls(ctx context.Context, c *contender) {
	if c.isOurs() {
		b.callOurs(ctx, c, "stdio", c.stdio)
		b.callOurs(ctx, c, "stdio with the API in process", c.inProcess)
		return
	}
	// One process takes every load, which lets a JIT compiler warm up.
	s, err := b.open(ctx, c.stdio, c.calls)
	if err == nil {
		defer s.Stop()
	}
	for _, l := range c.loads() {
		spent, fault := cost{}, err
		if err == nil {
			spent, fault = b.timeCalls(s.Process, stdioBatch, l.caller(ctx, c, s.client, s.tools))
		}
		b.results.add(c, cpuPerCall("stdio", l), spent.cpu, fault)
	}
}

func (b *bench) callOurs(ctx context.Context, c *contender, route string, server command) {
	for _, l := range c.loads() {
		spent, err := b.callAfresh(ctx, c, server, l)
		b.results.add(c, cpuPerCall(route, l), spent.cpu, err)
	}
}

// callAfresh times one load on a new process, which has its whole burst to spend.
func (b *bench) callAfresh(ctx context.Context, c *contender, server command, l load) (cost, error) {
	s, err := b.open(ctx, server, c.calls)
	if err != nil {
		return cost{}, err
	}
	defer s.Stop()
	return b.timeCalls(s.Process, stdioBatch, l.caller(ctx, c, s.client, s.tools))
}

func cpuPerCall(route string, l load) measure {
	return measure{"CPU per call, " + route + ", " + l.name, "µs"}
}

func (b *bench) httpCalls(ctx context.Context, c *contender) {
	if c.http == nil {
		return
	}
	server, address, err := process.Listen(ctx, func(port string) []string { return c.http.expand(c.calls, b.api, port) })
	var clients []*rpc.Client
	var tools []gjson.Result
	if err == nil {
		defer server.Stop()
		clients, tools, err = connectAll(ctx, "http://"+address+"/mcp")
	}
	for _, l := range c.loads() {
		spent, fault := cost{}, err
		if err == nil {
			var callers []func() error
			for _, client := range clients {
				callers = append(callers, l.caller(ctx, c, client, tools))
			}
			spent, fault = b.timeCalls(server, math.MaxInt, callers...)
		}
		b.results.add(c, cpuPerCall("HTTP", l), spent.cpu, fault)
		b.results.add(c, measure{"Throughput, HTTP, " + l.name, callsPerSecond}, spent.perSecond, fault)
	}
}

func connectAll(ctx context.Context, url string) (clients []*rpc.Client, tools []gjson.Result, err error) {
	for range httpClients {
		client, err := rpc.Connect(ctx, &rpc.HTTP{Client: &http.Client{Transport: &http.Transport{}}, URL: url})
		if err != nil {
			return nil, nil, err
		}
		clients = append(clients, client)
	}
	tools, _, err = clients[0].Tools(ctx)
	return clients, tools, err
}
