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
	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
)

// turnTimeout limits one product's turn at one group of measures.
const turnTimeout = 5 * time.Minute

// bench is one run.
type bench struct {
	settings
	groups     groups
	folder     string
	apiURL     string // of the API that all products call
	trackerURL string // of the API on which features are timed
	overlays   map[string]overlay
	round      int
	outputs    int // folders named so far

	// The columns of comparison are products. Those of the other two are this project's interfaces.
	comparison, features, documents *table
}

// takeRounds takes every figure once a round. The products take turns, so that a slow spell of the machine hurts all alike.
func (b *bench) takeRounds(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	api := httptest.NewServer(newAPI())
	defer api.Close()
	b.apiURL = api.URL
	if b.groups.need(trackerServer) {
		// It has a process of its own, so that the CPU time of this one is the library's.
		api, address, err := process.Listen(ctx, func(port string) []string { return []string{self, "--tracker", port} })
		if err != nil {
			return err
		}
		defer api.Stop()
		b.trackerURL = "http://" + address
	}
	products, err := b.prepareProducts(ctx, self)
	if err != nil {
		return err
	}

	for b.round = range b.rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", b.round+1, b.rounds)
		for _, g := range b.groups {
			for _, p := range products {
				if err := b.takeTurn(ctx, g, p); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *bench) takeTurn(ctx context.Context, g group, p *product) error {
	if g.withPeers || p.isOurs() {
		turn, cancel := context.WithTimeout(ctx, turnTimeout)
		defer cancel()
		g.take(b, turn, p)
	}
	return ctx.Err()
}

// prepareProducts returns the products, each with its servers built. self is the benchmark's own program.
func (b *bench) prepareProducts(ctx context.Context, self string) ([]*product, error) {
	peers, err := parsePeers(b.peers)
	if err != nil {
		return nil, err
	}
	binary := filepath.Join(b.folder, ourName)
	_, err = process.Run(ctx, []string{"go", "build", "-o", binary, "github.com/openapi2mcp/openapi2mcp/cmd/openapi2mcp"})
	if err != nil {
		return nil, err
	}
	calls, err := b.writeFile("calls.json", callsDocument)
	if err != nil {
		return nil, err
	}
	products := append([]*product{ours(binary, self)}, peers...)
	for _, p := range products {
		fmt.Fprintln(os.Stderr, "preparing", p.name)
		b.comparison.columns = append(b.comparison.columns, p.name)
		p.large = b.newTarget(cmp.Or(p.large.spec, b.large))
		p.small = b.newTarget(b.small)
		p.calls = b.newTarget(calls)
		if err := b.buildServers(ctx, p); err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return products, b.buildOurOtherServers(ctx, products[0])
}

// buildServers builds the servers that the groups need of every product, which also caches their dependencies.
func (b *bench) buildServers(ctx context.Context, p *product) error {
	if p.generate == nil {
		return nil
	}
	var targets []target
	if b.groups.need(callsServer) {
		targets = append(targets, p.calls)
	}
	if b.groups.need(smallServer) {
		targets = append(targets, p.small)
	}
	if b.groups.need(largeServer) && !slices.Contains(b.groups.names(), generationGroup) { // that group builds it
		targets = append(targets, p.large)
	}
	for _, t := range targets {
		for _, step := range []command{p.generate, p.build} {
			if _, err := b.run(ctx, step, t); err != nil {
				return fmt.Errorf("%s: %w", t.spec, err)
			}
		}
	}
	return nil
}

func (b *bench) buildOurOtherServers(ctx context.Context, p *product) error {
	if b.groups.need(serverWithoutScripts) {
		p.withoutScripts = b.newTarget(p.calls.spec)
		if _, err := b.run(ctx, p.build.with("--without", "scripts"), p.withoutScripts); err != nil {
			return err
		}
	}
	if !b.groups.need(trackerServer) {
		return nil
	}
	spec, err := b.writeFile("tracker.yaml", tracker.Document)
	if err != nil {
		return err
	}
	p.tracker = b.newTarget(spec)
	_, err = b.run(ctx, p.build, p.tracker)
	return err
}

// run runs a command on a target, to its end.
func (b *bench) run(ctx context.Context, c command, t target) (process.Finished, error) {
	return process.Run(ctx, c.expand(t, b.apiURL, ""))
}

// writeFile writes a file in the run's folder, and returns its path.
func (b *bench) writeFile(name, content string) (string, error) {
	path := filepath.Join(b.folder, name)
	return path, os.WriteFile(path, []byte(content), 0o644)
}

func (b *bench) newTarget(spec string) target {
	b.outputs++
	return target{spec: spec, out: filepath.Join(b.folder, fmt.Sprint("out", b.outputs))}
}
