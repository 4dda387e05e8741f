// Bench times openapi2mcp and its peers in one run, and prints the medians as Markdown tables.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
)

const usage = `Time openapi2mcp and its peers. Run it inside the module, on Linux.

Usage:
  go run ./bench --large SPEC --small SPEC [--peer NAME.KEY=VALUE]... [flags]
  go run ./bench --only scripts,stdio [flags]

The two documents are only generated from and listed. Calls go to APIs of the
benchmark's own, on loopback. Only the groups generation, start-up, search and
documents need --large, and only start-up and documents need --small.

The groups replies, signing, jobs and documents time this project's features
through each interface that has them, and print tables of their own.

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
	// The benchmark starts itself with these two.
	inProcess := pflag.String("in-process", "", "serve this document with the API in the same process")
	trackerPort := pflag.String("tracker", "", "serve the API of the features on this port")
	pflag.Lookup("in-process").Hidden = true
	pflag.Lookup("tracker").Hidden = true
	pflag.Usage = func() { fmt.Fprint(os.Stderr, usage, pflag.CommandLine.FlagUsages()) }
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch {
	case *inProcess != "":
		err = serveInProcess(ctx, *inProcess)
	case *trackerPort != "":
		err = http.ListenAndServe("127.0.0.1:"+*trackerPort, tracker.New())
	default:
		err = run(ctx, s)
	}
	stop()
	if err != nil {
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
	case chosen.need(largeDocument) && s.large == "":
		return nil, errors.New("give --large; see --help")
	case chosen.need(smallDocument) && s.small == "":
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
	b := &bench{
		settings:   s,
		groups:     chosen,
		folder:     folder,
		overlays:   map[string]overlay{},
		comparison: newComparison(),
		features:   newFeatureTable(),
		documents:  newDocumentTable(),
	}
	if err := b.takeRounds(ctx); err != nil {
		return err
	}
	return b.report()
}

// report prints the tables. It fails if this project has failed a measure, but not if a peer has.
func (b *bench) report() error {
	for _, t := range []*table{b.comparison, b.features, b.documents} {
		fmt.Fprint(os.Stderr, t.reasons())
		fmt.Print(t.markdown())
	}
	if b.chart != "" {
		if err := os.WriteFile(b.chart, []byte(chart(b.comparison)), 0o644); err != nil {
			return err
		}
	}
	if b.comparison.hasFailed(ourName) || len(b.features.failures) > 0 || len(b.documents.failures) > 0 {
		return errors.New(ourName + " failed some measures")
	}
	return nil
}
