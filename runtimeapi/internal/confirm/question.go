package confirm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// The bytes of an argument's value that are shown, for one call and for each of several.
const (
	shownOfOneCall  = 2000
	shownOfEachCall = 200
)

// Question is what an approval covers: exactly these calls, in this order, by this caller.
type Question struct {
	Calls  []Call
	Caller string
	// Carried is signed with the question, and comes back with the answer. The client can read it.
	Carried []byte
}

// Call is one call that is to be approved.
type Call struct {
	Tool      string
	Title     string
	Target    string // the method and the URL; empty for a hand-written tool
	Arguments rawjson.Object
	// InTarget names the arguments that Target already shows.
	InTarget []string
}

// Message returns the words that ask a person to allow calls. It reads as plain text and as Markdown,
// in which each URL and argument is a code span, and so can show no link, image or formatting of its own.
func Message(calls []Call) string {
	if len(calls) == 1 {
		return calls[0].messageAlone()
	}
	return messageForSeveral(calls)
}

// Line returns the call on one line: its target, and the start of each other argument.
func (c Call) Line() string { return strings.Join(c.pieces(), " ") }

// pieces returns the target, and each argument that the target does not show.
func (c Call) pieces() []string {
	var pieces []string
	if c.Target != "" {
		pieces = append(pieces, spellOutInvisible(c.Target))
	}
	for _, argument := range c.Arguments {
		if !slices.Contains(c.InTarget, argument.Key) {
			pieces = append(pieces, showArgument(argument, shownOfEachCall))
		}
	}
	return pieces
}

// messageAlone gives each argument a line of its own, so that a long one cannot hide another.
func (c Call) messageAlone() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Allow %s (%s)? It may not be possible to undo.\n", inert(c.Title), inert(c.Tool))
	if c.Target != "" {
		text.WriteString("\n" + codeSpan(spellOutInvisible(c.Target)) + "\n")
	}
	for _, argument := range c.Arguments {
		text.WriteString("\n" + codeSpan(showArgument(argument, shownOfOneCall)))
	}
	return strings.TrimSpace(text.String())
}

// messageForSeveral counts the calls by tool, and then lists every one.
func messageForSeveral(calls []Call) string {
	var firstOfEach []Call
	counts := map[string]int{}
	for _, call := range calls {
		if counts[call.Tool] == 0 {
			firstOfEach = append(firstOfEach, call)
		}
		counts[call.Tool]++
	}

	var text strings.Builder
	fmt.Fprintf(&text, "Allow these %d calls? It may not be possible to undo them.\n\n", len(calls))
	for _, call := range firstOfEach {
		fmt.Fprintf(&text, "%d × %s (%s)\n", counts[call.Tool], inert(call.Title), inert(call.Tool))
	}
	for i, call := range calls {
		var spans []string
		for _, piece := range call.pieces() {
			spans = append(spans, codeSpan(piece))
		}
		fmt.Fprintf(&text, "\n%d. %s", i+1, strings.Join(spans, "\n   "))
	}
	return text.String()
}

// showArgument returns "name: value" on one line, with invisible characters spelled out.
func showArgument(argument rawjson.Member, limit int) string {
	shown := wording.Clip(argument.Value, limit)
	text := spellOutInvisible(argument.Key + ": " + shown)
	if more := len(argument.Value) - len(shown); more > 0 {
		text += fmt.Sprintf("… and %d more bytes", more)
	}
	return text
}
