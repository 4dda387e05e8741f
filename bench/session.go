package main

import (
	"context"
	"errors"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// session is a running server that has listed its tools. It must be stopped.
type session struct {
	*process.Process
	clients []*rpc.Client // one, over stdio
	listing
}

type listing struct {
	tools []gjson.Result
	bytes int
}

func openStdio(ctx context.Context, server command, t target, apiURL string) (*session, error) {
	p, err := process.Start(ctx, server.expand(t, apiURL, ""))
	if err != nil {
		return nil, err
	}
	return newSession(ctx, p, []rpc.Transport{rpc.NewStdio(p.Stdin, p.Stdout)})
}

func openHTTP(ctx context.Context, server command, t target, apiURL string, clients int) (*session, error) {
	p, address, err := process.Listen(ctx, func(port string) []string { return server.expand(t, apiURL, port) })
	if err != nil {
		return nil, err
	}
	transports := make([]rpc.Transport, clients)
	for i := range transports {
		transports[i] = &rpc.HTTP{Client: &http.Client{Transport: &http.Transport{}}, URL: "http://" + address + "/mcp"}
	}
	return newSession(ctx, p, transports)
}

// newSession stops the process if it fails.
func newSession(ctx context.Context, p *process.Process, transports []rpc.Transport) (*session, error) {
	s := &session{Process: p}
	if err := s.connect(ctx, transports); err != nil {
		defer p.Stop()
		return nil, p.Explain(err)
	}
	return s, nil
}

func (s *session) connect(ctx context.Context, transports []rpc.Transport) error {
	for _, transport := range transports {
		client, err := rpc.Connect(ctx, transport)
		if err != nil {
			return err
		}
		s.clients = append(s.clients, client)
	}
	var err error
	s.tools, s.bytes, err = s.clients[0].Tools(ctx)
	if err == nil && len(s.tools) == 0 {
		return errors.New("no tool is listed")
	}
	return err
}

// call calls a tool by the first client, and returns the result's structured content. A result that reports a failure is an error.
func (s *session) call(ctx context.Context, tool, arguments string) (string, error) {
	result, err := s.clients[0].Call(ctx, tool, []byte(arguments))
	if err != nil {
		return "", err
	}
	if result.Failed() {
		return "", errors.New(result.Text())
	}
	return gjson.Get(result.JSON, "structuredContent").Raw, nil
}
