// Soak runs a generated server between unruly clients and a faulty API, all on loopback.
//
//	go run ./bench/soak --duration 10m
//
// It fails on a crash, a call left unanswered, a reply or a held reply given to the wrong caller, a write sent twice,
// a queue sent without its approval, a script's process that is left over, or memory, goroutines or descriptors that
// grow from one wave of calls to the next. At the end it prints the errors of the calls that failed without a fault.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/gen"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

//go:embed openapi.yaml
var document string

func main() {
	p := plan{memory: 32 << 20, settling: patience}
	pflag.DurationVar(&p.duration, "duration", 10*time.Minute, "how long the clients call, in all")
	pflag.IntVar(&p.waves, "waves", 10, "`times` that they pause, for the server to be measured at rest")
	pflag.IntVar(&p.clients, "clients", 256, "`callers` at one time")
	pflag.DurationVar(&p.timeout, "timeout", time.Second, "the server's limit on a call; a short one ends stalls often")
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := generateAndSoak(ctx, p)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func generateAndSoak(ctx context.Context, p plan) error {
	if p.waves < 2 || p.clients < 1 {
		return errors.New("it takes a client and two waves to see growth")
	}
	folder, err := os.MkdirTemp("", "soak-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	built, err := openapi2mcp.Generate(ctx, openapi2mcp.Options{
		Document: parse.Options{Spec: "-", Stdin: strings.NewReader(document)},
		Output:   gen.Options{Out: filepath.Join(folder, "server"), Module: "example.com/soak"},
		Build:    true,
	})
	if err != nil {
		return err
	}
	return p.run(ctx, []string{built.Output.Binary()}, func(line string) { fmt.Println(line) })
}
