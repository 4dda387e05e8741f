package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// This file has what a server needs to find a stored login, and to say how one is made.

// SetLoginArguments gives the arguments that this program's login command needs to find the document.
// They become part of the command that a model asks the person to run. A generated server needs none.
func (s *Settings) SetLoginArguments(arguments []string) { s.loginArguments = arguments }

// loginFolder returns "" if none is set and the user's own is unknown, or if the settings do not come from the environment.
func (s *Settings) loginFolder() string {
	if s.options.LoginFolder != "" || s.environment == nil {
		return s.options.LoginFolder
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "openapi2mcp")
}

// loginCommand returns the command that stores a login where this server finds it, from any folder and with no variable set.
func (s *Settings) loginCommand(c *catalog.Catalog) []string {
	o := s.options
	if o.LoginCommand != nil {
		return o.LoginCommand
	}
	program, err := os.Executable()
	if err != nil {
		program = c.Binary()
	}
	command := append([]string{program, "login"}, s.loginArguments...)
	add := func(flag, value string) {
		if value != "" {
			command = append(command, "--"+flag, value)
		}
	}
	addPath := func(flag, path string) {
		if path == "" {
			return
		}
		if absolute, err := filepath.Abs(path); err == nil {
			add(flag, absolute)
		}
	}
	add("base-url", o.BaseURL)
	add("toolsets", strings.Join(o.Toolsets, ","))
	if o.ReadOnly {
		command = append(command, "--read-only")
	}
	// A host may pass on HOME and not XDG_CONFIG_HOME, so the person's terminal could have another default.
	addPath("login-folder", s.loginFolder())
	addPath("ca-file", o.TLS.CAFile)
	addPath("client-cert", o.TLS.CertFile)
	addPath("client-key", o.TLS.KeyFile)
	return command
}
