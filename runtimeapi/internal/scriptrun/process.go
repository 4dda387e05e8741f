package scriptrun

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptwire"
)

// process is the running process of one script.
type process struct {
	command             *exec.Cmd
	input               *bufio.Writer
	output              *scriptwire.Reader
	limit               int // on the bytes of a line
	stopWatchingContext func() bool
}

// start starts command, and kills it when ctx ends. It must then be stopped.
func start(ctx context.Context, command *exec.Cmd, limit int) (*process, error) {
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &process{
		command: command,
		input:   bufio.NewWriterSize(input, scriptwire.BufferBytes),
		output:  scriptwire.NewReader(output, limit),
		limit:   limit,
	}
	p.stopWatchingContext = context.AfterFunc(ctx, p.kill)
	return p, nil
}

func (p *process) kill() { _ = p.command.Process.Kill() } // it may have ended by itself

// stop ends the process and waits for it.
func (p *process) stop() {
	p.stopWatchingContext()
	p.kill()
	_ = p.command.Wait() // being killed is how it ends
}

// send writes one line. If the process has gone, the next receive says so.
func (p *process) send(pieces ...string) {
	for _, piece := range pieces {
		_, _ = p.input.WriteString(piece)
	}
	_ = p.input.WriteByte('\n')
	_ = p.input.Flush()
}

// receive returns the next message of the process.
func (p *process) receive(ctx context.Context) (scriptwire.Kind, string, error) {
	kind, message, err := p.output.Next()
	switch {
	case err == nil:
		return kind, message, nil
	case ctx.Err() != nil:
		return 0, "", stopped(ctx)
	case errors.Is(err, scriptwire.ErrTooLong):
		return 0, "", fmt.Errorf("the script returned or passed a value of over %d bytes. Return only the answer", p.limit)
	}
	p.stop()
	cause := strings.TrimSpace(p.command.ProcessState.String() + " " + p.output.Stray())
	return 0, "", fmt.Errorf("the script's process ended before the script did (%s)", cause)
}

// stopped returns the error for a script whose context has ended.
func stopped(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the script was stopped, as %w. Look for an endless loop, or do the job in parts", context.Cause(ctx))
	}
	return fmt.Errorf("the script was stopped: %w", context.Cause(ctx))
}
