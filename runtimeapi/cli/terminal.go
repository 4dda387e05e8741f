package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// terminal is where a person reads questions and types their answers.
type terminal struct {
	in  *bufio.Reader
	out io.Writer
}

// openTerminal returns nil unless standard input is a terminal.
// Questions go to standard error, as standard output is for the result.
func openTerminal() *terminal {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil
	}
	return &terminal{in: bufio.NewReader(os.Stdin), out: os.Stderr}
}

// approve asks a question. Any answer but y or yes, and the end of the input, is a no.
func (t *terminal) approve(ctx context.Context, question string) (bool, error) {
	if _, err := fmt.Fprintf(t.out, "%s\n\nGo ahead? [y/N] ", question); err != nil {
		return false, err
	}
	answer, err := t.readLine(ctx)
	if errors.Is(err, io.EOF) {
		_, err = fmt.Fprintln(t.out)
		return false, err
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", err
}

// readLine gives up when ctx ends, as it does at an interrupt. The read then lasts until the process ends.
func (t *terminal) readLine(ctx context.Context) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = t.in.ReadString('\n')
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
