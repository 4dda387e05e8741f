package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// scriptOdds makes one call in so many a script. Few run at a time, so more would only wait until their timeout.
const scriptOdds = 50

// ending is what a script does once its call has returned.
type ending string

const (
	returns  ending = "returns"
	throws   ending = "throws"
	loops    ending = "loops"
	recurses ending = "recurses"
	// These two queue deletes. The first gives at_most, and the second comes from a client that can be asked.
	queues        ending = "queues"
	queuesAndAsks ending = "queues and asks"
)

// endings is what callers draw from. A script that loops keeps its place until the timeout, so that is rare.
func endings() []ending {
	return append(slices.Repeat([]ending{returns, queues, queuesAndAsks}, 5), throws, throws, recurses, recurses, loops)
}

func (e ending) sound() bool { return !slices.Contains([]ending{throws, loops, recurses}, e) }

// script returns the tool and the arguments that run the call's script.
func (k call) script() (tool, arguments string) {
	if k.ending == queues || k.ending == queuesAndAsks {
		source := ""
		for _, change := range k.changes() {
			source += fmt.Sprintf("await call(%q, %s); ", change.tool, change.arguments())
		}
		return "soak_run_irreversible", fmt.Sprintf(`{"at_most":2,"script":%q}`, source+"return "+strconv.Quote(k.token))
	}
	end := map[ending]string{
		returns:  "return reply",
		throws:   "throw new Error(reply.tokens[0])",
		loops:    "for (;;);",
		recurses: "const f = () => f() + 1; f()",
	}[k.ending]
	return "soak_run_write", scriptArguments(fmt.Sprintf("const reply = await call(%q, %s); %s", k.tool, k.arguments(), end))
}

// scriptArguments needs a source in ASCII, which Go quotes as JSON does.
func scriptArguments(source string) string { return `{"script":` + strconv.Quote(source) + `}` }

// changes returns what a script that queues does: a write, and two deletes, of which the first meets the call's fault.
func (k call) changes() []call {
	return []call{
		{tool: writeTool, token: k.token + "write", fault: none},
		{tool: deleteTool, token: k.token + "first", fault: k.fault},
		{tool: deleteTool, token: k.token + "second", fault: none},
	}
}

var errNotSent = errors.New("it succeeded, but the API never had it")

// wantQueueSent is for a script that queued and succeeded.
func (s *soak) wantQueueSent(k call) error {
	for _, change := range k.changes() {
		if !s.api.hasWritten(change.token) {
			return fmt.Errorf("%+v: %w", change, errNotSent)
		}
	}
	s.tally.queuesSent.Add(1)
	return nil
}
