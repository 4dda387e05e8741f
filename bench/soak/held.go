package main

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// heldReply is a reply that was cut, and the call that fetched it.
type heldReply struct {
	handle string
	caller int
	call   call
}

// noteHeld shows every caller the handle of a result that was cut.
func (c *caller) noteHeld(k call, result rpc.Result) {
	if handle := gjson.Get(result.JSON, "structuredContent.held").Str; handle != "" {
		c.ownHeld = &heldReply{handle: handle, caller: c.number, call: k}
		c.latestHeld.Store(c.ownHeld)
	}
}

// readOwnHeld reads the caller's latest held reply, which may since have made room for others.
func (c *caller) readOwnHeld(ctx context.Context, _ call) error {
	if c.ownHeld == nil {
		return nil
	}
	return c.readHeld(ctx, *c.ownHeld)
}

// readLatestHeld asks for the reply that was held last. That is nearly always another's, and still there.
func (c *caller) readLatestHeld(ctx context.Context, _ call) error {
	if latest := c.latestHeld.Load(); latest != nil {
		return c.readHeld(ctx, *latest)
	}
	return nil
}

// readHeld asks for a held reply, directly or from a script. Only its owner may get it.
func (c *caller) readHeld(ctx context.Context, held heldReply) error {
	tool := "soak_more"
	arguments := fmt.Sprintf(`{"held":%q,"_skip":1}`, held.handle)
	if c.random.IntN(scriptOdds) == 0 {
		tool = "soak_run_read"
		arguments = scriptArguments(fmt.Sprintf(`return (await held(%q)).tokens[0]`, held.handle))
	}
	result, err := c.client.Call(ctx, tool, []byte(arguments))
	switch {
	case err != nil:
		return fmt.Errorf("reading %+v: %w", held, err)
	case held.caller == c.number:
		if !result.Failed() {
			c.tally.heldRead.Add(1)
		}
		_, err = held.call.judge(result)
		return err
	case !result.Failed() || wholeToken.MatchString(result.JSON):
		return fmt.Errorf("caller %d asked for %+v, and %w: %.300s", c.number, held, errWrongCaller, result.Text())
	}
	c.tally.heldRefused.Add(1)
	return nil
}
