package script

import (
	"bufio"
	_ "embed" // for the prelude
	"errors"
	"io"
	"os"
	"os/signal"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	"modernc.org/quickjs"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptwire"
)

//go:embed prelude.js
var prelude string

// serverCheckInterval is how soon a busy script notices that the server has gone.
const serverCheckInterval = 200 * time.Millisecond

// runChild runs the one script that standard input brings.
func runChild() {
	signal.Ignore(os.Interrupt) // a terminal sends it to the server too, which lets its scripts finish
	go exitWithServer()
	if err := takeTurns(bufio.NewReaderSize(os.Stdin, scriptwire.BufferBytes)); err != nil && !errors.Is(err, io.EOF) {
		send(failure(err))
	}
}

// exitWithServer writes empty lines until nobody reads them. That works on every system, however the server ends.
func exitWithServer() {
	for range time.Tick(serverCheckInterval) {
		send("\n")
	}
}

// send writes whole lines. An os.File finishes one write before it starts another.
func send(lines string) {
	if _, err := os.Stdout.WriteString(lines); err != nil {
		os.Exit(1)
	}
}

// takeTurns runs the script in turns with the server, until that closes the pipe or ends this process.
func takeTurns(in *bufio.Reader) error {
	vm, turn, err := newVM()
	if err != nil {
		return err
	}
	line, err := in.ReadString('\n')
	if err != nil {
		return err
	}
	// The script starts on the first line, so that the engine's line numbers are the script's own.
	body, err := vm.EvalValue("(async function () {"+gjson.Get(line, "source").Str+"\n})", quickjs.EvalGlobal)
	if err != nil {
		return err
	}
	if _, err := turn.Call(quickjs.UndefinedValue, "start", body, gjson.Get(line, "args").Raw); err != nil {
		return err
	}
	for {
		if _, err := vm.ExecutePendingJobs(); err != nil {
			return err
		}
		lines, err := turn.Call(quickjs.UndefinedValue, "end")
		if err != nil {
			return err
		}
		send(lines.(string))

		if line, err = in.ReadString('\n'); err != nil {
			return err
		}
		if _, err := turn.Call(quickjs.UndefinedValue, "receive", line); err != nil {
			return err
		}
	}
}

// newVM returns an engine that has a script's functions, and the prelude's function for each turn.
// Nothing is freed, as the process ends with the script.
func newVM() (vm *quickjs.VM, turn quickjs.Value, err error) {
	if vm, err = quickjs.NewVM(); err != nil {
		return nil, turn, err
	}
	vm.SetMemoryLimit(scriptwire.MemoryBytes)
	vm.SetGCThreshold(scriptwire.MemoryBytes / 4) // the collector is only for cycles, and would slow the parsing of a large reply
	err = errors.Join(
		vm.RegisterFunc("console", send, false),
		vm.RegisterHostFunc("btoa", encodeBase64),
		vm.RegisterHostFunc("atob", decodeBase64))
	if err != nil {
		return nil, turn, err
	}
	// The prelude takes those three functions, and puts its own in their places. It goes
	// through eval so that, in a stack, its lines have another file name than the script's.
	const start = "((source, ...limits) => (0, eval)(source)(console, btoa, atob, ...limits))"
	turn, err = vm.CallValue(start, prelude, scriptwire.MostRequests, scriptwire.LogBytes)
	return vm, turn, err
}

// failure returns the line for an error that the prelude did not catch, such as one of syntax.
func failure(err error) string {
	described := rawjson.Object{rawjson.TextMember("message", err.Error())}
	var thrown *quickjs.Error
	if errors.As(err, &thrown) && thrown.Name != "" {
		described = rawjson.Object{
			rawjson.TextMember("name", thrown.Name),
			{Key: "byEngine", Value: "true"},
			rawjson.TextMember("message", thrown.Message),
			{Key: "line", Value: strconv.Itoa(thrown.LineNumber)},
		}
	}
	return scriptwire.Line(scriptwire.Failed, described.String())
}
