package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
)

// UsageError is a wrong command line.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, operands ...any) error { return UsageError{fmt.Errorf(format, operands...)} }

// NewFlagSet returns an empty set of flags that keeps their order and prints nothing itself.
func NewFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	return flags
}

// Parse parses a command line. Asked for help, it prints help and the flags, and returns pflag.ErrHelp.
func Parse(flags *pflag.FlagSet, arguments []string, help string, stdout io.Writer) error {
	err := flags.Parse(arguments)
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintf(stdout, "%s\nFlags:\n%s", help, flags.FlagUsages())
	} else if err != nil {
		return UsageError{err}
	}
	return err
}

// ExitCode reports err on stderr, and returns 1 for a failure and 2 for wrong usage.
func ExitCode(program string, err error, stderr io.Writer) int {
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	fmt.Fprintf(stderr, "%s: %v\n", program, err)
	if errors.As(err, new(UsageError)) {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", program)
		return 2
	}
	return 1
}

// untilSignalled returns a context that the first interrupt or SIGTERM ends. A second one ends the process.
func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
