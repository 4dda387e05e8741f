package main

import (
	"fmt"
	"slices"
	"strconv"
)

// scriptOdds makes one call in so many a script. Few run at a time, so more would only wait until their timeout.
const scriptOdds = 50

// ending is what a script does once its call has returned.
type ending string

const (
	returns  ending = "return reply"
	throws   ending = "throw new Error(reply.tokens[0])"
	loops    ending = "for (;;);"
	recurses ending = "const f = () => f() + 1; f()"
)

// endings is what callers draw from. A script that loops keeps its place until the timeout, so that is rare.
func endings() []ending {
	return append(slices.Repeat([]ending{returns}, 15), throws, throws, recurses, recurses, loops)
}

// inScript returns the arguments of a script that makes one call.
func inScript(tool, arguments string, end ending) string {
	return scriptArguments(fmt.Sprintf("const reply = await call(%q, %s); %s", tool, arguments, end))
}

// scriptArguments needs a source in ASCII, which Go quotes as JSON does.
func scriptArguments(source string) string { return `{"script":` + strconv.Quote(source) + `}` }
