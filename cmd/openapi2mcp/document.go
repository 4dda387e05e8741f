package main

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
)

// This file has the flags that name a document, which every command takes.

// connectionFlags gives a command that serves nothing the server's flags for a connection, which it uses to fetch SPEC.
func connectionFlags(flags *pflag.FlagSet) *cli.Settings {
	settings := cli.NewSettings(runtimeapi.Options{})
	share := func(name, usage string) {
		flag := settings.Flags.Lookup(name)
		flag.Usage = usage
		flags.AddFlag(flag)
	}
	share("header", "send this `'Name: value'` to the origin of SPEC; may be repeated")
	share("ca-file", "PEM `file` of further authorities to trust for that origin")
	share("client-cert", "PEM `file` of a client certificate for that origin")
	share("client-key", "PEM `file` of that certificate's key")
	return settings
}

// parseDocumentFlags adds the flags that every command has, and parses the command line. flags has those of settings for a connection.
// operands name the words that follow SPEC, in brackets if they are optional.
func parseDocumentFlags(
	flags *pflag.FlagSet, settings *cli.Settings, arguments []string, help string, std streams, operands ...string,
) (o parse.Options, err error) {
	flags.StringVar(&o.Prefix, "prefix", "", "`word` that starts each tool's name (default: from the title)")
	flags.StringArrayVar(&o.Overlays, "overlay", nil, "apply this OpenAPI Overlay `file`; may be repeated")
	flags.StringSliceVar(&o.Include, "include", nil,
		"keep only operations that match these `patterns`: a tag, operation id, toolset, tool name, method, path glob or deprecated")
	flags.StringSliceVar(&o.Exclude, "exclude", nil, "leave out operations that match these `patterns`")
	flags.StringArrayVar(&o.AllowRefs, "allow-ref", nil, "let references reach this URL `prefix` or folder; may be repeated")
	flags.BoolVar(&o.Strict, "strict", false, "fail on warnings")
	if err := cli.Parse(flags, arguments, help, std.out); err != nil {
		return o, err
	}
	if err := checkOperands(flags.NArg(), operands); err != nil {
		return o, err
	}
	if err := parse.CheckPrefix(cmp.Or(o.Prefix, "api")); err != nil {
		return o, cli.Usagef("--prefix: %w", err)
	}
	o.Spec = flags.Arg(0)
	o.Stdin = std.in
	o.Header, o.Transport, err = settings.Connection()
	return o, err
}

// checkOperands checks the number of words that are no flags. others name those after SPEC, in brackets if optional.
func checkOperands(count int, others []string) error {
	usage := strings.Join(others, " ")
	most := 1 + len(others)
	switch least := most - strings.Count(usage, "["); {
	case least <= count && count <= most:
		return nil
	case len(others) == 0:
		return cli.Usagef("expected one SPEC (a file, a URL or -), not %d", count)
	default:
		return cli.Usagef("expected SPEC %s, where SPEC is a file, a URL or -", usage)
	}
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
