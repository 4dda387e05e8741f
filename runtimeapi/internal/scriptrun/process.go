package scriptrun

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptwire"
)

// strayBytes is how much is kept of what a process prints besides its messages, to explain a crash.
const strayBytes = 300

// process is the running process of one script.
type process struct {
	command *exec.Cmd
	input   *bufio.Writer
	output  *bufio.Scanner
	limit   int // on the bytes of a line
	stray   string
	// forget stops the watch on the context.
	forget func() bool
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
	p := &process{command: command, input: bufio.NewWriterSize(input, scriptwire.BufferBytes), output: bufio.NewScanner(output), limit: limit}
	p.output.Buffer(nil, limit)
	p.forget = context.AfterFunc(ctx, p.kill)
	return p, nil
}

func (p *process) kill() { _ = p.command.Process.Kill() } // it may have ended by itself

// stop ends the process and waits for it.
func (p *process) stop() {
	p.forget()
	p.kill()
	_ = p.command.Wait() // being killed is how it ends
}

// send writes one line. If the process has gone, the next receive says so.
func (p *process) send(pieces ...string) {
	for _, piece := range pieces {
		_, _ = io.WriteString(p.input, piece)
	}
	_ = p.input.WriteByte('\n')
	_ = p.input.Flush()
}

// receive returns the next message of the process.
func (p *process) receive(ctx context.Context) (scriptwire.Kind, string, error) {
	for p.output.Scan() {
		stray, message, found := bytes.Cut(p.output.Bytes(), []byte{scriptwire.Marker})
		if found && len(message) > 0 {
			return scriptwire.Kind(message[0]), string(message[1:]), nil
		}
		if len(stray) > 0 && len(p.stray) < strayBytes {
			p.stray = wording.Clip(p.stray+string(stray)+" ", strayBytes)
		}
	}
	if ctx.Err() != nil {
		return 0, "", stopped(ctx)
	}
	if errors.Is(p.output.Err(), bufio.ErrTooLong) {
		return 0, "", fmt.Errorf("the script returned or passed a value of over %d bytes. Return only the answer", p.limit)
	}
	p.stop()
	cause := strings.TrimSpace(p.command.ProcessState.String() + " " + p.stray)
	return 0, "", fmt.Errorf("the script's process ended before the script did (%s)", cause)
}

// stopped returns the error for a script whose context has ended.
func stopped(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the script was stopped, as %w. Look for an endless loop, or do the job in parts", context.Cause(ctx))
	}
	return fmt.Errorf("the script was stopped: %w", context.Cause(ctx))
}
