package main

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
)

const loginHelp = `Log in to a document's API by OAuth 2, and store the tokens for its servers.

Usage:
  openapi2mcp login SPEC [flags]

Examples:
  openapi2mcp login openapi.yaml --client-id my-app
  openapi2mcp login openapi.yaml --client-id my-app --device

Every server with the same prefix and API address uses the login, generated or not, even one that is running.
`

func login(ctx context.Context, arguments []string, std streams) error {
	settings, flags := settingsWith("base-url", "login-folder", "read-only", "toolsets", "header", "ca-file", "client-cert", "client-key")
	command := cli.NewLogin(settings)
	flags.AddFlagSet(command.Flags)
	c, err := readCatalog(ctx, flags, settings, arguments, loginHelp, std)
	if err != nil {
		return err
	}
	return command.Run(ctx, c, std.out)
}

const logoutHelp = `Delete the tokens that login stored for a document's API.

Usage:
  openapi2mcp logout SPEC [flags]

Examples:
  openapi2mcp logout openapi.yaml
`

func logout(ctx context.Context, arguments []string, std streams) error {
	settings, flags := settingsWith("base-url", "login-folder")
	c, err := readCatalog(ctx, flags, settings, arguments, logoutHelp, std)
	if err != nil {
		return err
	}
	return settings.Logout(ctx, c, std.out)
}

// settingsWith returns the settings of serve, and its flags. All are accepted, and help shows those that are named.
func settingsWith(shown ...string) (*cli.Settings, *pflag.FlagSet) {
	settings := serverSettings()
	settings.Flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = !slices.Contains(shown, flag.Name) })
	flags := cli.NewFlagSet()
	flags.AddFlagSet(settings.Flags)
	return settings, flags
}

func readCatalog(
	ctx context.Context, flags *pflag.FlagSet, settings *cli.Settings, arguments []string, help string, std streams,
) (*catalog.Catalog, error) {
	options, err := parseDocumentFlags(flags, settings, arguments, help, std)
	if err != nil {
		return nil, err
	}
	parsed, err := parse.Parse(ctx, options)
	if err != nil {
		return nil, err
	}
	return parsed.Catalog, nil
}

// loginArguments returns those with which login or serve reads the same document again, from any folder.
func loginArguments(options parse.Options, prefix string) []string {
	arguments := []string{shownSource(options.Spec, "SPEC"), "--prefix", prefix}
	for _, overlay := range options.Overlays {
		arguments = append(arguments, "--overlay", shownSource(overlay, "OVERLAY"))
	}
	for _, allowed := range options.AllowRefs {
		arguments = append(arguments, "--allow-ref", shownSource(allowed, "PREFIX"))
	}
	for _, pattern := range options.Include {
		arguments = append(arguments, "--include", pattern)
	}
	for _, pattern := range options.Exclude {
		arguments = append(arguments, "--exclude", pattern)
	}
	if options.Strict {
		arguments = append(arguments, "--strict")
	}
	return arguments
}

// shownSource returns a file's absolute path, or a URL. A model reads it, so a URL that may hold a secret becomes placeholder.
func shownSource(source, placeholder string) string {
	if strings.Contains(source, "://") {
		if u, err := url.Parse(source); err != nil || u.User != nil || u.RawQuery != "" {
			return placeholder
		}
		return source
	}
	path, err := filepath.Abs(source)
	if err != nil || source == "-" {
		return placeholder
	}
	return path
}
