package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// heldReply is a reply that was cut, and the call that fetched it.
type heldReply struct {
	handle string
	fetch  int64 // the API's number for it
	caller int
	call   call
}

// heldReading is one of the ways to read on in a held reply.
type heldReading string

const (
	byMore   heldReading = "_more"
	bySkip   heldReading = "_skip"
	byScript heldReading = "held()"
)

// request returns the tool and the arguments that read a held reply in this way.
func (r heldReading) request(held heldReply) (tool, arguments string) {
	switch r {
	case byMore:
		return "soak_more", fmt.Sprintf(`{"held":%q}`, held.handle)
	case bySkip:
		read := held.call
		read.tool = readTool // the only one that takes _skip
		return readTool, fmt.Sprintf(`%s,"_skip":%q}`, strings.TrimSuffix(read.arguments(), "}"), held.handle)
	}
	return "soak_run_read", scriptArguments(fmt.Sprintf(`const all = await held(%q); return {...all, tokens: all.tokens[0]}`, held.handle))
}

func fetchOf(result rpc.Result) int64 {
	return gjson.Get(result.JSON, "structuredContent.data.fetch").Int()
}

// noteHeld shows every caller the handle of a result that was cut.
func (c *caller) noteHeld(k call, result rpc.Result) {
	handle := gjson.Get(result.JSON, "structuredContent.held").Str
	if handle == "" || fetchOf(result) == 0 {
		return
	}
	c.ownHeld = &heldReply{handle: handle, fetch: fetchOf(result), caller: c.number, call: k}
	c.latestHeld.Store(c.ownHeld)
}

// readOwnHeld reads the caller's latest held reply, which may since have made room for others.
func (c *caller) readOwnHeld(ctx context.Context, _ call) error {
	return c.readInAnyWay(ctx, c.ownHeld)
}

// readLatestHeld asks for the reply that was held last. That is nearly always another's, and still there.
func (c *caller) readLatestHeld(ctx context.Context, _ call) error {
	return c.readInAnyWay(ctx, c.latestHeld.Load())
}

func (c *caller) readInAnyWay(ctx context.Context, held *heldReply) error {
	if held == nil {
		return nil
	}
	way := draw(c.random, []heldReading{byMore, bySkip})
	if c.random.IntN(scriptOdds) == 0 {
		way = byScript
	}
	_, err := c.readHeld(ctx, *held, way)
	return err
}

// readHeld asks for a held reply, and reports whether it came. It is an error if it came to any but its owner.
// For another, _skip fetches the reply again, so the API's number tells the two apart.
func (c *caller) readHeld(ctx context.Context, held heldReply, way heldReading) (came bool, err error) {
	tool, arguments := way.request(held)
	result, err := c.client.Call(ctx, tool, []byte(arguments))
	if err != nil {
		return false, fmt.Errorf("reading %+v by %s: %w", held, way, err)
	}
	came = fetchOf(result) == held.fetch
	showsToken := way != bySkip && wholeToken.MatchString(result.JSON)
	switch {
	case held.caller != c.number && (came || showsToken):
		return came, fmt.Errorf("caller %d asked for %+v by %s, and %w: %.100s", c.number, held, way, errWrongCaller, result.Text())
	case held.caller != c.number:
		c.tally.heldRefused.Add(1)
	case came:
		c.tally.heldRead.Add(1)
	}
	_, err = held.call.judge(result)
	return came, err
}
