package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// localServer is a server that a host starts, and speaks to over stdio.
type localServer struct {
	name      string
	command   string
	arguments []string
	// secretFiles holds the absolute path in each _FILE variable that is set.
	secretFiles map[string]string
	needed      []neededVariable
	// readable names each of its own variables that the server would read.
	readable []string
	timeout  time.Duration
}

// localSettings returns the settings with which h starts this server, and advice for the person.
// A host starts it in another folder and environment, so paths become absolute, and what variables have set becomes flags.
func (s *Settings) localSettings(c *catalog.Catalog, h host) (text string, advice []string, err error) {
	server := localServer{name: c.Prefix, arguments: []string{}, secretFiles: map[string]string{}, timeout: s.options.Timeout}
	if server.command, err = os.Executable(); err != nil {
		return "", nil, err
	}
	if s.loginArguments != nil { // the program was not generated from the document
		server.arguments = append([]string{"serve"}, s.loginArguments...)
	}
	var faults []error
	s.Flags.VisitAll(func(flag *pflag.Flag) { faults = append(faults, s.addFlag(&server, c, flag)) })
	faults = append(faults, s.addCredentials(&server, c))
	if err := errors.Join(faults...); err != nil {
		return "", nil, err
	}

	if s.exceedsLimitOf(h) && !s.isGiven(c, s.Flags.Lookup("max-result")) {
		server.arguments = append(server.arguments, fmt.Sprintf("--max-result=%d", h.maxResult))
	}
	if c.NeedsBaseURL() && s.options.BaseURL == "" {
		name := c.Variable("base-url")
		server.needed = append(server.needed, neededVariable{name: name, purpose: "The API's URL.", isPublic: true})
		advice = append(advice, "The document names no host for the API: give "+name+" a value, or run this again with --base-url.")
	}
	return h.format.local(server), append(advice, h.adviceOn(server.needed)), nil
}

func (s *Settings) exceedsLimitOf(h host) bool {
	return h.maxResult != 0 && s.options.MaxResult > h.maxResult
}

// isGiven reports whether a flag is on the command line, or its variable is set.
func (s *Settings) isGiven(c *catalog.Catalog, flag *pflag.Flag) bool {
	return flag.Changed || s.options.Getenv(c.Variable(flag.Name)) != ""
}

// addFlag passes a flag that was given on to the server: as arguments, or as a needed variable if it may hold a secret.
func (s *Settings) addFlag(server *localServer, c *catalog.Catalog, flag *pflag.Flag) error {
	if !s.isGiven(c, flag) {
		return nil
	}
	if isOnlyForHTTP(flag.Name) {
		if flag.Changed {
			return Usagef("--%s needs --http", flag.Name)
		}
		return nil
	}
	values := []string{flag.Value.String()}
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		values = list.GetSlice()
	}
	placeholder, usage := pflag.UnquoteUsage(flag)
	// A URL may hold a password, or a key in its query.
	isSecretURL := placeholder == "URL" && strings.ContainsAny(flag.Value.String(), "@?")
	if isSecret(flag) || isSecretURL || flag.Name == "header" {
		server.needed = append(server.needed, neededVariable{name: c.Variable(flag.Name), purpose: "--" + flag.Name + ": " + usage})
		return nil
	}
	isPath := placeholder == "file" || placeholder == "folder"
	for _, value := range values {
		if isPath && value != "" {
			var err error
			if value, err = filepath.Abs(value); err != nil {
				return err
			}
		}
		server.arguments = append(server.arguments, "--"+flag.Name+"="+value)
	}
	return nil
}

// addCredentials passes on each variable that is set and has no flag, and asks for each credential of which no part is set.
func (s *Settings) addCredentials(server *localServer, c *catalog.Catalog) error {
	var set []string
	for _, name := range s.knownVariables(c) {
		flagName := ""
		if rest, hasPrefix := strings.CutPrefix(name, c.Variable("")); hasPrefix {
			flagName = strings.ToLower(strings.ReplaceAll(rest, "_", "-"))
		}
		if isOnlyForHTTP(flagName) {
			continue
		}
		server.readable = append(server.readable, name)
		value := s.options.Getenv(name)
		if value == "" || s.Flags.Lookup(flagName) != nil {
			continue
		}
		set = append(set, name)
		if !strings.HasSuffix(name, "_FILE") {
			server.needed = append(server.needed, neededVariable{name: name, purpose: "A credential, or a part of one."})
			continue
		}
		path, err := filepath.Abs(value)
		if err != nil {
			return err
		}
		server.secretFiles[name] = path
	}
	for _, credential := range c.CredentialVariables() {
		isPart := func(name string) bool { return strings.HasPrefix(name+"_", credential.Name+"_") }
		if !slices.ContainsFunc(set, isPart) {
			server.needed = append(server.needed, neededVariable{name: credential.Name, purpose: credential.Purpose})
		}
	}
	return nil
}

// isOnlyForHTTP reports whether a flag, or a variable whose name is written as a flag's, has no use over stdio.
func isOnlyForHTTP(name string) bool {
	starts := []string{
		"http", "tls", "drain-delay", "inbound-token", "oidc", "public-url", "no-auth", "allowed",
		"user-header", "forward-header", "exchange",
	}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name+"-", start+"-") })
}
