package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Commands are those with which a person tries a server from a shell: tools, call, run and config.
// Make them with [NewCommands], add one's Flags to those of the Settings, parse both, and call its method.
type Commands struct {
	// Stdin is where Run reads a script. Stdout gets results, and Stderr advice. The defaults are the process's own.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	settings *Settings
	person   *terminal // nil if nobody can be asked
	flags    *pflag.FlagSet
	asJSON   bool
	dryRun   bool
	yes      bool
	allow    string
	atMost   int
}

// NewCommands returns the commands of a server with these settings.
func NewCommands(settings *Settings) *Commands { return newCommands(settings, openTerminal()) }

func newCommands(settings *Settings, person *terminal) *Commands {
	c := &Commands{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, settings: settings, person: person, flags: NewFlagSet()}
	c.flags.BoolVar(&c.asJSON, "json", false, "with tools: print their definitions")
	c.flags.BoolVar(&c.dryRun, "dry-run", false, "with call or run: print the request, or a script's changes, in place of sending")
	c.flags.BoolVar(&c.yes, "yes", false, "with call or run: approve irreversible calls without being asked")
	c.flags.StringVar(&c.allow, "allow", "read", "with run: the most that a script may do, as an `effect`: read, write or irreversible")
	c.flags.IntVar(&c.atMost, "at-most", 0, "with run: the most irreversible `calls` to send; needed where nobody can be asked")
	return c
}

// Flags returns the flags of the named command, besides those of the Settings.
func (c *Commands) Flags(command string) *pflag.FlagSet {
	own := NewFlagSet()
	c.flags.VisitAll(func(flag *pflag.Flag) {
		if slices.Contains(commandsWith(flag), command) {
			own.AddFlag(flag)
		}
	})
	return own
}

func commandsWith(flag *pflag.Flag) []string {
	switch flag.Name {
	case "json":
		return []string{"tools"}
	case "dry-run", "yes":
		return []string{"call", "run"}
	default:
		return []string{"run"}
	}
}

// checkFlagsOf refuses a flag that belongs to another command, as a server that is given --dry-run would still send.
func (c *Commands) checkFlagsOf(command string) (err error) {
	c.flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || slices.Contains(commandsWith(flag), command) {
			return
		}
		advice := ""
		if flag.Name == "yes" {
			advice = "; a server that is never to ask takes --confirm off"
		}
		err = Usagef("--%s goes only with %s%s", flag.Name, strings.Join(commandsWith(flag), " or "), advice)
	})
	return err
}
