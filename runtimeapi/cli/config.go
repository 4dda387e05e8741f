package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// host is a program that connects a model to MCP servers, and the form of its settings.
type host struct {
	name string
	// file says where the settings go.
	file string
	// maxResult is the longest result that the host shows whole, if that is less than the default.
	maxResult int
	format    settingsFormat
}

// settingsFormat writes the text of a host's settings.
type settingsFormat interface {
	local(localServer) string
	remote(remoteServer) (string, error)
	// variablesAdvice returns a sentence on where the named variables get their values, or "" if the host asks for them.
	variablesAdvice(names string) string
}

func hosts() []host {
	return []host{
		{
			name:   "claude-code",
			file:   ".mcp.json in your project's folder",
			format: jsonFormat{reference: "${%s:-}", localType: "stdio", remoteType: "http", urlKey: "url"},
		},
		{
			name: "claude-desktop",
			file: "claude_desktop_config.json, which Claude Desktop opens from Settings > Developer > Edit Config " +
				"(for Claude Code, use config claude-code)",
			format: jsonFormat{},
		},
		{
			name: "codex",
			file: "~/.codex/config.toml",
			// For a model outside its catalogue, Codex cuts the middle from 12,000 bytes, of which it writes some itself.
			maxResult: 11000,
			format:    codexFormat{},
		},
		{
			name:   "cursor",
			file:   "~/.cursor/mcp.json, or .cursor/mcp.json in your project's folder",
			format: jsonFormat{reference: "${env:%s}", localType: "stdio", urlKey: "url"},
		},
		{
			name:   "gemini",
			file:   "~/.gemini/settings.json, or .gemini/settings.json in your project's folder",
			format: jsonFormat{reference: "${%s}", urlKey: "httpUrl"},
		},
		{
			name:   "vscode",
			file:   ".vscode/mcp.json in your project's folder",
			format: jsonFormat{reference: "${input:%s}", localType: "stdio", remoteType: "http", urlKey: "url", hasInputs: true},
		},
	}
}

// findHost returns the host of that name. "claude" is Claude Desktop, whose settings Claude Code also reads,
// or for a remote server Claude Code, as only its settings can name one.
func findHost(name string, isRemote bool) (host, error) {
	if name == "claude" && isRemote {
		name = "claude-code"
	} else if name == "claude" {
		name = "claude-desktop"
	}
	var names []string
	for _, h := range hosts() {
		if h.name == name {
			return h, nil
		}
		names = append(names, h.name)
	}
	return host{}, Usagef("the clients are %s, not %q", strings.Join(names, ", "), name)
}

// Config prints the settings with which the named client, such as claude-code, uses the server. They hold no secret.
func (c *Commands) Config(api *catalog.Catalog, client string) error {
	return c.settings.printConfig(api, client, c.Stdout, c.Stderr)
}

// printConfig prints the settings with which a host uses this server as the flags and their variables set it up.
// They hold no secret, and so are safe to share. What is left for the person to do goes to stderr.
func (s *Settings) printConfig(c *catalog.Catalog, hostName string, stdout, stderr io.Writer) error {
	if _, err := s.resolve(c); err != nil {
		return err
	}
	isRemote := s.listening.Address != ""
	h, err := findHost(hostName, isRemote)
	if err != nil {
		return err
	}
	write := s.localSettings
	if isRemote {
		write = s.remoteSettings
	}
	text, advice, err := write(c, h)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(stdout, text); err != nil {
		return err
	}
	advice = slices.DeleteFunc(advice, func(sentence string) bool { return sentence == "" })
	_, err = fmt.Fprintln(stderr, strings.Join(append([]string{"\nAdd this to " + h.file + "."}, advice...), "\n"))
	return err
}

// neededVariable is a variable whose value the settings do not hold: it is a secret, or is not known.
type neededVariable struct {
	name     string
	purpose  string
	isPublic bool
}

// adviceOn returns a sentence on where variables get their values, or "" if none is needed.
func (h host) adviceOn(variables []neededVariable) string {
	if len(variables) == 0 {
		return ""
	}
	return h.format.variablesAdvice(strings.Join(namesOf(variables), ", "))
}

func namesOf(variables []neededVariable) []string {
	names := make([]string, len(variables))
	for i, variable := range variables {
		names[i] = variable.name
	}
	return names
}

// adviceToExport is for a host that takes variables from its own environment.
func adviceToExport(names string) string {
	return "Before you start the client, export whichever of these variables you need: " + names + "."
}
