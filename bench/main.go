// Bench times openapi2mcp and its peers in one run, and prints the medians as a Markdown table.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

const usage = `Time openapi2mcp and its peers. Run it inside the module, on Linux.

Usage:
  go run ./bench --large SPEC --small SPEC [--peer NAME.KEY=VALUE]... [flags]
  go run ./bench --only scripts,stdio [flags]

The two documents are only generated from and listed. Calls go to an API of
the benchmark's own, on loopback. Only the groups generation, start-up and search
need --large, and only start-up needs --small.

A peer has these keys, of which it needs only stdio:
  stdio      the command that serves {spec} over stdio, calling the API at {url}
  http       the same over Streamable HTTP, at 127.0.0.1:{port}/mcp
  generate   the command that writes source for {spec} into the new folder {out}
  build      the command that then compiles {out}; its name differs each time, to defeat caches
  large      an edited copy of the large document, if it cannot read the original
  arguments  a JSON object of further arguments for each call
A command is split at spaces and run with no shell. Set variables with env, and
end a wrapper script with exec: the process that is started is the one measured.

Flags:
`

type settings struct {
	large, small   string
	peers, only    []string
	rounds, builds int
	window         time.Duration
	chart          string
}

func main() {
	var s settings
	pflag.StringVar(&s.large, "large", "", "a large OpenAPI `document`")
	pflag.StringVar(&s.small, "small", "", "a small OpenAPI `document`")
	pflag.StringArrayVar(&s.peers, "peer", nil, "one `NAME.KEY=VALUE` of a peer; may be repeated")
	pflag.StringSliceVar(&s.only, "only", nil, "take only these `groups` of measures: "+strings.Join(allGroups().names(), ", "))
	pflag.IntVar(&s.rounds, "rounds", 5, "`times` that each figure is taken")
	pflag.IntVar(&s.builds, "builds", 3, "`times` that the large document is compiled, in the first rounds")
	pflag.DurationVar(&s.window, "window", 300*time.Millisecond, "how long each kind of call is timed, after as long a warm-up")
	pflag.StringVar(&s.chart, "chart", "", "also write the ratios as a bar chart to this SVG `file`")
	inProcess := pflag.String("in-process", "", "serve this document with the API in the same process")
	pflag.Lookup("in-process").Hidden = true // the benchmark starts itself with it
	pflag.Usage = func() { fmt.Fprint(os.Stderr, usage, pflag.CommandLine.FlagUsages()) }
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *inProcess != "" {
		err = serveInProcess(ctx, *inProcess)
	} else {
		err = run(ctx, s)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// check returns the groups to take, if the settings have all that those need.
func (s settings) check() (groups, error) {
	chosen, err := chooseGroups(s.only)
	switch {
	case err != nil:
		return nil, err
	case chosen.needLarge() && s.large == "":
		return nil, errors.New("give --large; see --help")
	case chosen.needSmall() && s.small == "":
		return nil, errors.New("give --small; see --help")
	case s.rounds < 1 || s.builds < 1 || s.window <= 0:
		return nil, errors.New("--rounds, --builds and --window must be positive")
	}
	return chosen, nil
}

func run(ctx context.Context, s settings) error {
	chosen, err := s.check()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	results, err := race(ctx, s, chosen, folder)
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, results.reasons())
	fmt.Print(results.markdown())
	if s.chart != "" {
		err = os.WriteFile(s.chart, []byte(results.chart()), 0o644)
	}
	if len(results.failures[ourName]) > 0 {
		return errors.Join(err, errors.New(ourName+" failed some measures"))
	}
	return err
}
