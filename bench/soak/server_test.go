package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

// flaw is something wrong with a server, which the soak has to find.
type flaw string

const (
	flawless         flaw = "flawless"
	leaksGoroutines  flaw = "leaks goroutines"
	leaksDescriptors flaw = "leaks descriptors"
	leaksProcess     flaw = "leaks a process"
	leaksMemory      flaw = "leaks memory"
	sendsTwice       flaw = "sends twice"
	confusesCallers  flaw = "confuses callers"
)

const serveCommand = "serve"

// command starts this test's own program as the server. It runs what a generated one does, and needs no compiling.
func (f flaw) command() []string { return []string{os.Args[0], serveCommand, string(f)} }

func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != serveCommand {
		os.Exit(m.Run())
	}
	parsed, err := parse.Parse(context.Background(), parse.Options{Spec: "-", Stdin: strings.NewReader(document)})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	debug.SetGCPercent(20) // so that it takes few calls to start a collection
	options := flaw(os.Args[2]).options()
	os.Args = slices.Delete(os.Args, 1, 3)
	os.Exit(cli.Main(parsed.Catalog, options))
}

func (f flaw) options() runtimeapi.Options {
	options := runtimeapi.Options{Scripts: script.Engine{}}
	switch f {
	case flawless:
	case confusesCallers:
		options.Identify = func(*http.Request) string { return "everyone" }
	default:
		options.Middleware = []runtimeapi.Middleware{f.middleware}
	}
	return options
}

func (f flaw) middleware(next runtimeapi.Handler) runtimeapi.Handler {
	var leaked sync.Map
	leakProcess := sync.OnceValue(func() error {
		command, err := script.Engine{}.Command()
		if err != nil {
			return err
		}
		input, err := command.StdinPipe() // it ends when the server does, and so closes this
		leaked.Store(input, nil)
		return errors.Join(err, command.Start())
	})
	return func(ctx context.Context, call *runtimeapi.Call) (_ *runtimeapi.Result, err error) {
		switch f {
		case leaksGoroutines:
			for range goroutineSlack {
				go func() { select {} }()
			}
		case leaksDescriptors:
			var file *os.File
			file, err = os.Open(os.DevNull)
			leaked.Store(file, nil)
		case leaksProcess:
			err = leakProcess()
		case leaksMemory:
			leaked.Store(new([256 << 10]byte), nil)
		case sendsTwice:
			first := *call
			first.Request = call.Request.Clone(ctx)
			if call.Operation.Effect == runtimeapi.Irreversible {
				_, err = next(ctx, &first)
			}
		}
		if err != nil {
			return nil, err
		}
		return next(ctx, call)
	}
}
