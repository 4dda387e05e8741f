package scriptrun

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptwire"
)

const shownLineBytes = 160

// explain turns what a script threw into an error that gives the line and the remedy.
func explain(thrown gjson.Result, source string) error {
	name := thrown.Get("name").Str
	message := thrown.Get("message").Str
	if name == "" && message == "null" {
		// The engine throws null when it has no room left even for an error.
		name = "InternalError"
		message = "out of memory"
	}

	var text strings.Builder
	text.WriteString("the script failed")
	if number := int(thrown.Get("line").Int()); number > 0 {
		lines := strings.Split(strings.TrimRight(source, "\n"), "\n")
		number = min(number, len(lines)) // an unclosed bracket is noticed after the end
		fmt.Fprintf(&text, " at line %d: %s", number, wording.Shorten(strings.TrimSpace(lines[number-1]), shownLineBytes))
	}
	text.WriteString("\n")
	if name != "" && name != "Error" {
		text.WriteString(name + ": ")
	}
	text.WriteString(wording.Then(message, remedy(name, message, thrown.Get("byEngine").Bool())))
	return errors.New(text.String())
}

// remedy goes by the engine's own messages, which a test pins.
func remedy(name, message string, byEngine bool) string {
	says := func(words string) bool { return strings.Contains(message, words) }
	misreadsShape := says("cannot read property") || says("not a function") || says("not iterable")
	switch {
	case says("out of memory") && name == "InternalError":
		return fmt.Sprintf("A script has %d MiB. Pass _fields to its calls, and keep only what it needs.", scriptwire.MemoryBytes>>20)
	case says("stack overflow") && name == "InternalError":
		return "Look for a function that calls itself without end, or use a loop."
	case name == "SyntaxError" && byEngine:
		return "A script is the body of an async function, in plain JavaScript: no types, import or code fence."
	case name == "ReferenceError" && says("is not initialized"):
		return "Declare it before it is used, and name no variable call, pages or held."
	case name == "ReferenceError":
		return "Besides standard JavaScript there are only call, pages, held, console.log, atob and btoa."
	case name == "TypeError" && misreadsShape:
		return "Check the shape: await call() gives the reply's own data, and await pages() an array with the data of each page."
	}
	return ""
}
