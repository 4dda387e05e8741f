package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// readVariables gives each flag that is not on the command line the value of its variable, a value to a line.
func (s *Settings) readVariables(c *catalog.Catalog, env *credential.Environment) error {
	var faults []error
	s.Flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			return
		}
		for value := range strings.Lines(variableOf(flag, c, env)) {
			if err := flag.Value.Set(strings.TrimSpace(value)); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", c.Variable(flag.Name), err))
			}
		}
	})
	return errors.Join(faults...)
}

func variableOf(flag *pflag.Flag, c *catalog.Catalog, env *credential.Environment) string {
	if isSecret(flag) {
		return env.Secret(c.Variable(flag.Name))
	}
	return env.Getenv(c.Variable(flag.Name))
}

// checkVariableNames refuses each variable that has the server's prefix and that the server does not read.
// A mistyped READ_ONLY would otherwise leave writes on without a word.
func (s *Settings) checkVariableNames(c *catalog.Catalog) error {
	prefix := c.Variable("")
	var known []string
	var faults []error
	for _, entry := range s.environment {
		name, value, _ := strings.Cut(entry, "=")
		upper := strings.ToUpper(name)
		rest, hasPrefix := strings.CutPrefix(upper, prefix)
		if !hasPrefix || value == "" {
			continue
		}
		if known == nil {
			known = s.knownVariables(c)
		}
		// On Windows a name is found in any case.
		isRead := slices.Contains(known, upper) && s.options.Getenv(upper) == value
		if !isRead && !isOfAnotherServer(rest) && !isServiceLink(rest, value) {
			faults = append(faults, unknownVariable(name, prefix, known))
		}
	}
	return errors.Join(faults...)
}

// knownVariables returns the names that the flags and the credentials ask for when no variable is set.
func (s *Settings) knownVariables(c *catalog.Catalog) []string {
	var names []string
	record := func(name string) string {
		names = append(names, name)
		return ""
	}
	s.Flags.VisitAll(func(flag *pflag.Flag) { variableOf(flag, c, &credential.Environment{Getenv: record}) })
	// Only what the store asks for matters. It reaches no server, and reads the exchange's variables only if that has a URL.
	_, _ = credential.NewStore(credential.Config{
		Catalog:  c,
		Getenv:   record,
		Logger:   slog.New(slog.DiscardHandler),
		Exchange: credential.Exchange{URL: "https://localhost/unused"},
	})
	slices.Sort(names)
	return slices.Compact(names)
}

func unknownVariable(name, prefix string, known []string) error {
	// The prefix is left out, as it would make every name seem near.
	endings := make([]string, len(known))
	for i, variable := range known {
		endings[i] = strings.TrimPrefix(variable, prefix)
	}
	nearest := wording.Nearest(strings.TrimPrefix(strings.ToUpper(name), prefix), endings, 1)
	if len(nearest) == 0 {
		return fmt.Errorf("%s is not a variable of this server; correct it or unset it", name)
	}
	return fmt.Errorf("%s is not a variable of this server; did you mean %s?", name, prefix+nearest[0])
}

// isOfAnotherServer reports whether rest, which follows this server's prefix, holds the end of a longer prefix.
func isOfAnotherServer(rest string) bool { return strings.Contains("_"+rest, "_MCP_") }

// isServiceLink reports whether Kubernetes or Docker would set a variable for a service or a linked container
// whose name starts as this server's does, such as notes-mcp or notes-mcp-cache. rest follows the server's prefix.
func isServiceLink(rest, value string) bool {
	const (
		service       = `SERVICE_HOST=.*|SERVICE_PORT(_\w+)?=\d+`
		firstPort     = `PORT=(tcp|udp|sctp)://.*`
		eachPort      = `PORT_\d+_(TCP|UDP|SCTP)(_\w+)?=.*`
		containerName = `NAME=/.*`
		containerEnv  = `ENV_.+`
	)
	forms := strings.Join([]string{service, firstPort, eachPort, containerName, containerEnv}, "|")
	return regexp.MustCompile(`(?s)(^|_)(` + forms + `)$`).MatchString(rest + "=" + value)
}
