package main

import (
	"context"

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
