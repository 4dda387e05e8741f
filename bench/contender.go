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

// target is a document, and the folder that holds what a contender made of it.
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

// contender is this project or a peer.
type contender struct {
	name                         string
	generate, build, stdio, http command
	arguments                    map[string]any
	large, small, calls          target

	// Only this project has these.
	serve, inProcess command
	withoutScripts   target // of the document that calls has
}

func (c *contender) isOurs() bool { return c.name == ourName }

// ours returns this project, given its binary and the benchmark's.
func ours(binary, bench string) *contender {
	// The folder's name in the module path keeps the output's own packages out of the build cache.
	generate := command{binary, "generate", "{spec}", "--out", "{out}", "--prefix", "api", "--module", "example.com{out}"}
	stdio := command{"{out}/api-mcp", "--base-url", "{url}"}
	return &contender{
		name: ourName, generate: generate, build: generate.with("--build"),
		stdio: stdio, http: stdio.with("--http", "127.0.0.1:{port}", "--rate-limit", "0"),
		serve: command{binary, "serve", "{spec}", "--base-url", "{url}"}, inProcess: command{bench, "--in-process", "{spec}"},
	}
}

// parsePeers reads the values of --peer.
func parsePeers(settings []string) (peers []*contender, err error) {
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		dot := strings.LastIndex(key, ".")
		if dot < 1 || key[:dot] == ourName || strings.TrimSpace(value) == "" {
			return nil, fmt.Errorf("--peer %q is not a peer's NAME.KEY=VALUE", setting)
		}
		i := slices.IndexFunc(peers, func(p *contender) bool { return p.name == key[:dot] })
		if i < 0 {
			i, peers = len(peers), append(peers, &contender{name: key[:dot]})
		}
		if err := peers[i].set(key[dot+1:], value); err != nil {
			return nil, fmt.Errorf("--peer %s: %w", key, err)
		}
	}
	for _, p := range peers {
		if p.stdio == nil || (p.generate == nil) != (p.build == nil) {
			return nil, fmt.Errorf("--peer %s needs stdio, and both or neither of generate and build", p.name)
		}
	}
	return peers, nil
}

func (c *contender) set(key, value string) error {
	commands := map[string]*command{"generate": &c.generate, "build": &c.build, "stdio": &c.stdio, "http": &c.http}
	switch {
	case key == "large":
		c.large.spec = value
	case key == "arguments":
		return json.Unmarshal([]byte(value), &c.arguments)
	case commands[key] != nil:
		*commands[key] = strings.Fields(value)
	default:
		return fmt.Errorf("the keys are %s, large and arguments", strings.Join(slices.Sorted(maps.Keys(commands)), ", "))
	}
	return nil
}
