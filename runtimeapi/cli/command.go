package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"
)

// usageError is a wrong command line.
type usageError struct{ error }

// Usagef returns an error, formatted as by fmt.Errorf, that [ExitCode] reports as a wrong command line.
func Usagef(format string, operands ...any) error { return usageError{fmt.Errorf(format, operands...)} }

// NewFlagSet returns an empty set of flags that keeps their order and prints nothing itself.
func NewFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	return flags
}

// Parse parses arguments, which lack the program's name, into flags. Pass its error to [ExitCode].
// Asked for help, it prints help and the flags to stdout, and returns pflag.ErrHelp.
func Parse(flags *pflag.FlagSet, arguments []string, help string, stdout io.Writer) error {
	if err := checkSingleDashes(flags, arguments); err != nil {
		return usageError{err}
	}
	err := flags.Parse(arguments)
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintf(stdout, "%s\nFlags:\n%s", help, flags.FlagUsages())
	} else if err != nil {
		return usageError{withNearestFlag(flags, err)}
	}
	return err
}

// ExitCode returns the code with which a program ends: 0 for nil or pflag.ErrHelp, 2 for a wrong command line,
// and 1 for any other error. It reports an error on stderr, after the program's name.
func ExitCode(program string, err error, stderr io.Writer) int {
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	fmt.Fprintf(stderr, "%s: %v\n", program, err)
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", program)
		return 2
	}
	return 1
}
