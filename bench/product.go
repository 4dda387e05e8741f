package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const ourName = "openapi2mcp"

// command is an argument list with placeholders.
type command []string

// target is a document, and the folder that holds what a product made of it.
type target struct{ spec, out string }

func (c command) expand(t target, url, port string) []string {
	replacer := strings.NewReplacer("{spec}", t.spec, "{out}", t.out, "{url}", url, "{port}", port)
	argv := make([]string, len(c))
	for i, word := range c {
		argv[i] = replacer.Replace(word)
	}
	return argv
}

func (c command) with(flags ...string) command { return slices.Concat(c, flags) }

// product is this project or a peer.
type product struct {
	name                         string
	generate, build, stdio, http command
	arguments                    map[string]any
	large, small, calls          target

	// Only this project has these.
	serve, inspect, inProcess command
	withoutScripts            target // of the document that calls has
	tracker                   target
}

func (p *product) isOurs() bool { return p.name == ourName }

// ours returns this project, given its binary and the benchmark's.
func ours(binary, bench string) *product {
	// The folder's name in the module path keeps the output's own packages out of the build cache.
	generate := command{binary, "generate", "{spec}", "--out", "{out}", "--prefix", "api", "--module", "example.com{out}"}
	stdio := command{"{out}/api-mcp", "--base-url", "{url}"}
	return &product{
		name:      ourName,
		generate:  generate,
		build:     generate.with("--build"),
		stdio:     stdio,
		http:      stdio.with("--http", "127.0.0.1:{port}", "--rate-limit", "0"),
		serve:     command{binary, "serve", "{spec}", "--base-url", "{url}"},
		inspect:   command{binary, "inspect", "{spec}"},
		inProcess: command{bench, "--in-process", "{spec}"},
	}
}

// parsePeers reads the values of --peer.
func parsePeers(settings []string) ([]*product, error) {
	var peers []*product
	for _, setting := range settings {
		nameAndKey, value, _ := strings.Cut(setting, "=")
		dot := strings.LastIndex(nameAndKey, ".")
		name := nameAndKey[:max(dot, 0)]
		if name == "" || name == ourName || strings.TrimSpace(value) == "" {
			return nil, fmt.Errorf("--peer %q is not a peer's NAME.KEY=VALUE", setting)
		}
		i := slices.IndexFunc(peers, func(p *product) bool { return p.name == name })
		if i < 0 {
			i = len(peers)
			peers = append(peers, &product{name: name})
		}
		if err := peers[i].set(nameAndKey[dot+1:], value); err != nil {
			return nil, fmt.Errorf("--peer %s: %w", nameAndKey, err)
		}
	}
	for _, p := range peers {
		if p.stdio == nil || (p.generate == nil) != (p.build == nil) {
			return nil, fmt.Errorf("--peer %s needs stdio, and both or neither of generate and build", p.name)
		}
	}
	return peers, nil
}

func (p *product) set(key, value string) error {
	commands := map[string]*command{"generate": &p.generate, "build": &p.build, "stdio": &p.stdio, "http": &p.http}
	switch {
	case key == "large":
		p.large.spec = value
	case key == "arguments":
		return json.Unmarshal([]byte(value), &p.arguments)
	case commands[key] != nil:
		*commands[key] = strings.Fields(value)
	default:
		return fmt.Errorf("the keys are %s, large and arguments", strings.Join(slices.Sorted(maps.Keys(commands)), ", "))
	}
	return nil
}
