package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// printConfig prints what a client needs to start this server over stdio, with the flags given here.
// Credentials are left blank, so that the output is safe to share.
func (s *Settings) printConfig(c *catalog.Catalog, client string, stdout io.Writer) error {
	command, err := os.Executable()
	if err != nil {
		return err
	}
	arguments := []string{}
	env := map[string]string{}
	for _, variable := range c.CredentialVariables() {
		env[variable.Name] = ""
	}
	s.Flags.VisitAll(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		switch {
		case !flag.Changed || flag.Name == "http":
		case flag.Name == "header" || isSecret(flag):
			env[c.Variable(flag.Name)] = ""
		case isList:
			for _, value := range list.GetSlice() {
				arguments = append(arguments, "--"+flag.Name+"="+value)
			}
		default:
			arguments = append(arguments, "--"+flag.Name+"="+flag.Value.String())
		}
	})

	type entry struct {
		Type    string            `json:"type,omitempty"`
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env"`
	}
	section := "mcpServers"
	server := entry{Command: command, Args: arguments, Env: env}
	switch client {
	case "claude", "cursor":
	case "vscode":
		section = "servers"
		server.Type = "stdio"
	case "codex":
		// JSON's strings and lists of strings are also TOML's.
		_, err := fmt.Fprintf(stdout, "[mcp_servers.%s]\ncommand = %s\nargs = %s\nenv_vars = %s\n",
			c.Prefix, rawjson.Quote(command), rawjson.Strings(arguments), rawjson.Strings(slices.Sorted(maps.Keys(env))))
		return err
	default:
		return Usagef("the clients are claude, cursor, vscode and codex, not %q", client)
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(map[string]map[string]entry{section: {c.Prefix: server}})
}
