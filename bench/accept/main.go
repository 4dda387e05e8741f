// Accept measures how often a call made from a tool's listed input schema alone
// becomes a request that the original document allows.
//
//	go run ./bench/accept [--verbose] DOCUMENT...
//
// Every request goes to a checker on loopback. It reads OpenAPI 3.0 and 3.1.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

// pass is one way to fill a tool's arguments.
type pass struct {
	name  string
	depth int // the levels at which optional fields are given
}

func passes() []pass {
	return []pass{{"required arguments", 0}, {"every argument", 1}, {"every nested field", math.MaxInt}}
}

func main() {
	verbose := pflag.BoolP("verbose", "v", false, "show each refused call's arguments, and its whole reason")
	pflag.Parse()
	if err := run(context.Background(), os.Stdout, pflag.Args(), *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "accept:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, documents []string, verbose bool) error {
	if len(documents) == 0 {
		return errors.New("name at least one OpenAPI document")
	}
	registerDecoders()
	var table, reasons strings.Builder
	table.WriteString("| Document | Pass | Accepted | Share |\n|---|---|--:|--:|\n")
	for _, document := range documents {
		outcomes, err := makePasses(ctx, document)
		if err != nil {
			return fmt.Errorf("%s: %w", document, err)
		}
		name := filepath.Base(document)
		for _, o := range outcomes {
			accepted := o.operations - len(o.refusals)
			fmt.Fprintf(&table, "| %s | %s | %d of %d | %.1f%% |\n", name, o.pass.name, accepted, o.operations,
				100*float64(accepted)/float64(o.operations))
			for _, r := range o.refusals {
				fmt.Fprintf(&reasons, "- %s, %s: %s\n", name, o.pass.name, r.describe(verbose))
			}
		}
	}
	_, err := fmt.Fprintf(out, "%s\n%s", &table, &reasons)
	return err
}

func (r refusal) describe(verbose bool) string {
	reason := strings.Join(strings.Fields(r.reason.Error()), " ")
	if verbose {
		return fmt.Sprintf("`%s`: %s\n  `%s`", r.route, reason, r.arguments)
	}
	return fmt.Sprintf("`%s`: %.300s", r.route, reason)
}
