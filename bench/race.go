package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
)

// patience bounds one contender's turn at one group of measures.
const patience = 5 * time.Minute

// bench is one run.
type bench struct {
	settings
	groups  groups
	folder  string
	api     string // the URL that every server is given
	results *results
	round   int
	outputs int // folders named so far
}

// race takes every figure once a round, and has the contenders take turns, so that a slow spell hurts all alike.
func race(ctx context.Context, s settings, chosen groups, folder string) (*results, error) {
	api := httptest.NewServer(newAPI())
	defer api.Close()
	b := &bench{settings: s, groups: chosen, folder: folder, api: api.URL}
	contenders, err := b.enter(ctx)
	if err != nil {
		return nil, err
	}
	b.results = newResults(contenders)
	for b.round = range s.rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", b.round+1, s.rounds)
		for _, g := range chosen {
			for _, c := range contenders {
				turn, cancel := context.WithTimeout(ctx, patience)
				g.take(b, turn, c)
				if cancel(); ctx.Err() != nil {
					return nil, ctx.Err()
				}
			}
		}
	}
	return b.results, nil
}

// enter returns the contenders, each with its servers built.
func (b *bench) enter(ctx context.Context) ([]*contender, error) {
	peers, err := parsePeers(b.peers)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	binary, calls := filepath.Join(b.folder, ourName), filepath.Join(b.folder, "calls.json")
	_, _, err = process.Run(ctx, []string{"go", "build", "-o", binary, "github.com/openapi2mcp/openapi2mcp/cmd/openapi2mcp"})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(calls, []byte(callsDocument), 0o644); err != nil {
		return nil, err
	}
	contenders := append([]*contender{ours(binary, self)}, peers...)
	for _, c := range contenders {
		fmt.Fprintln(os.Stderr, "preparing", c.name)
		c.large = b.newTarget(cmp.Or(c.large.spec, b.large))
		c.small = b.newTarget(b.small)
		c.calls = b.newTarget(calls)
		if err := b.prepare(ctx, c); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return contenders, nil
}

// prepare builds the servers that the groups need, which also caches their dependencies.
func (b *bench) prepare(ctx context.Context, c *contender) error {
	if c.generate == nil {
		return nil
	}
	targets := []target{c.calls}
	if b.groups.needSmall() {
		targets = append(targets, c.small)
	}
	if b.groups.needLarge() && !slices.Contains(b.groups.names(), generationGroup) { // that group builds it
		targets = append(targets, c.large)
	}
	for _, t := range targets {
		for _, step := range []command{c.generate, c.build} {
			if _, _, err := process.Run(ctx, step.expand(t, b.api, "")); err != nil {
				return fmt.Errorf("%s: %w", t.spec, err)
			}
		}
	}
	if !c.isOurs() || !b.groups.needWithoutScripts() {
		return nil
	}
	c.withoutScripts = b.newTarget(c.calls.spec)
	_, _, err := process.Run(ctx, c.build.with("--without", "scripts").expand(c.withoutScripts, b.api, ""))
	return err
}

func (b *bench) newTarget(spec string) target {
	b.outputs++
	return target{spec, filepath.Join(b.folder, fmt.Sprint("out", b.outputs))}
}

// generation times writing and compiling the large document's server, and keeps the last one built.
func (b *bench) generation(ctx context.Context, c *contender) {
	if c.generate == nil {
		return
	}
	t := b.newTarget(c.large.spec)
	writing, peak, err := process.Run(ctx, c.generate.expand(t, b.api, ""))
	b.results.add(c, measure{"Generate, large", "ms"}, milliseconds(writing), err)
	b.results.add(c, measure{"Generate, large: peak memory", "MiB"}, mebibytes(peak), err)
	if err != nil || b.round >= b.builds {
		return
	}
	if c.isOurs() { // its build command generates too
		t, writing = b.newTarget(t.spec), 0
	}
	compiling, _, err := process.Run(ctx, c.build.expand(t, b.api, ""))
	b.results.add(c, measure{"Generate and build, large", "s"}, (writing + compiling).Seconds(), err)
	c.large = t
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

func mebibytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }
