package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/outline"
)

// lastAnswersTime is how long requests may go on after the input has ended.
const lastAnswersTime = time.Second

// readLines passes the client's messages on until the input ends, and then closes the connection.
// A line that cannot be used is answered with an error, and costs only itself.
func (c *connection) readLines() {
	lines := newLineReader(c.in, c.limits.MaxRequest)
	for {
		line, tooLong, err := lines.next()
		line = bytes.TrimSpace(line)
		switch {
		case tooLong != nil:
			c.refuse(
				tooLong,
				jsonrpc.CodeInvalidRequest,
				fmt.Sprintf("the message is over this server's limit of %d bytes", c.limits.MaxRequest),
			)
		case len(line) == 0:
		case line[0] == '[':
			c.receiveBatch(line)
		default:
			c.receiveMessage(line)
		}
		if err != nil {
			c.endInput(err)
			return
		}
	}
}

// endInput closes the connection once the last requests have had their time. A stopping server gives them longer, and closes it itself.
func (c *connection) endInput(err error) {
	for !c.waitForAnswers(lastAnswersTime) {
		if !c.waitForReader() {
			break
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isStopping {
		c.readError = err
		_ = c.Close() // the session reports its error
	}
}

// waitForReader reports whether the client was behind in its reading, after it has taken the line that it was at.
func (c *connection) waitForReader() bool {
	if !c.output.isWriting() || c.output.open.Err() != nil {
		return false
	}
	c.output.flush()
	return true
}

// refuse answers a message with an error. If the message answers a question, that question fails.
func (c *connection) refuse(message *outline.Outline, code int, reason string) {
	if message.IsResponse() {
		id, err := jsonrpc.MakeID(gjson.Parse(message.ID()).Value())
		if err == nil && c.closeQuestion(id) {
			c.failQuestion(id, reason)
		}
	}
	c.output.send(context.Background(), message.Refusal(code, reason))
}

// closeQuestion reports whether a question was open.
func (c *connection) closeQuestion(id jsonrpc.ID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	wasOpen := c.questions[id]
	delete(c.questions, id)
	return wasOpen
}

func (c *connection) receiveMessage(line []byte) {
	message, err := jsonrpc.DecodeMessage(line) // first, as it bounds the nesting; it ignores what follows the message
	switch {
	case err == nil && gjson.ValidBytes(line):
		if err := c.accept([]jsonrpc.Message{message}, len(line), false); err != nil {
			c.refuseEach([][]byte{line}, err)
		}
	case json.Valid(line):
		c.refuse(outline.Of(line), jsonrpc.CodeInvalidRequest, notAMessage(err))
	default:
		c.refuse(outline.Of(line), jsonrpc.CodeParseError, notJSON)
	}
}

const notJSON = "a line must hold one message, in JSON"

func notAMessage(cause error) string {
	return fmt.Sprintf("this is not a JSON-RPC message: %.200v", cause)
}

// receiveBatch takes a batch whole, or refuses each of its requests.
func (c *connection) receiveBatch(line []byte) {
	if !json.Valid(line) {
		c.refuse(outline.Of(nil), jsonrpc.CodeParseError, notJSON)
		return
	}
	var members [][]byte
	gjson.ParseBytes(line).ForEach(func(_, member gjson.Result) bool {
		members = append(members, []byte(member.Raw))
		return len(members) <= c.limits.MaxUnanswered
	})
	if len(members) == 0 || len(members) > c.limits.MaxUnanswered {
		c.refuse(
			outline.Of(nil),
			jsonrpc.CodeInvalidRequest,
			fmt.Sprintf("a batch must hold from 1 to %d messages", c.limits.MaxUnanswered),
		)
		return
	}
	if err := c.acceptBatch(members, len(line)); err != nil {
		c.refuseEach(members, err)
	}
}

func (c *connection) acceptBatch(members [][]byte, size int) error {
	c.mu.Lock()
	revision := c.revision
	c.mu.Unlock()
	if revision >= unbatchedRevision {
		return errors.New(
			"nothing was sent: MCP has had no batches since " + unbatchedRevision + ". Send each message on a line of its own",
		)
	}
	messages := make([]jsonrpc.Message, len(members))
	for i, member := range members {
		var err error
		if messages[i], err = jsonrpc.DecodeMessage(member); err != nil {
			return fmt.Errorf("nothing was sent: in the batch, %s", notAMessage(err))
		}
	}
	return c.accept(messages, size, true)
}

// refuseEach refuses each of a line's messages that has an id, or the line itself if none has.
func (c *connection) refuseEach(messages [][]byte, reason error) {
	if errors.Is(reason, errIDInUse) {
		messages = nil // the client would take an error with that id for the outcome of the first request
	}
	var refusedAny bool
	for _, text := range messages {
		if message := outline.Of(text); message.ID() != "null" {
			c.refuse(message, jsonrpc.CodeInvalidRequest, reason.Error())
			refusedAny = true
		}
	}
	if !refusedAny {
		c.refuse(outline.Of(nil), jsonrpc.CodeInvalidRequest, reason.Error())
	}
}

// accept hands the messages of a line of size bytes to the SDK, or returns why it takes none of them.
func (c *connection) accept(messages []jsonrpc.Message, size int, isBatch bool) error {
	var calls []*jsonrpc.Request
	for _, message := range messages {
		if request, isRequest := message.(*jsonrpc.Request); isRequest && request.IsCall() {
			calls = append(calls, request)
		}
	}
	if calls != nil {
		e := &exchange{isBatch: isBatch, unanswered: len(calls), room: c.roomFor(len(calls), size)}
		if err := c.begin(e, calls); err != nil {
			return fmt.Errorf("nothing was sent: %w", err)
		}
	}
	for _, message := range messages {
		if response, isResponse := message.(*jsonrpc.Response); isResponse && !c.closeQuestion(response.ID) {
			continue // the question was withdrawn, or never asked
		}
		c.deliver(message)
	}
	if calls == nil {
		// Notifications take no room, as nothing shows when one is done. Letting the SDK work keeps its queue short.
		runtime.Gosched()
	}
	return nil
}
