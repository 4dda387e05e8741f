// Package process runs servers and commands as children, and reads what they use.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"time"
)

// Process is a running child. It is killed when its context ends.
type Process struct {
	Stdin  io.Writer
	Stdout io.Reader

	cmd    *exec.Cmd
	log    *os.File // a file, so that a child that logs much costs this process nothing
	exited chan struct{}
}

// Start starts a command, with pipes to its standard input and output. Call Stop when done.
func Start(ctx context.Context, argv []string) (*Process, error) {
	return start(ctx, argv, func(p *Process) (err error) {
		if p.Stdin, err = p.cmd.StdinPipe(); err != nil {
			return err
		}
		p.Stdout, err = p.cmd.StdoutPipe()
		return err
	})
}

func start(ctx context.Context, argv []string, connect func(*Process) error) (*Process, error) {
	log, err := os.CreateTemp("", "bench-log-")
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: exec.CommandContext(ctx, argv[0], argv[1:]...), log: log, exited: make(chan struct{})}
	p.cmd.Stderr = log
	if err = connect(p); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		p.removeLog()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		close(p.exited)
	}()
	return p, nil
}

func logOutput(p *Process) error {
	p.cmd.Stdout = p.log
	return nil
}

// Finished is what a command that has ended took and printed.
type Finished struct {
	Took time.Duration
	Peak int64 // resident bytes
	// Output is its standard output and error.
	Output string
}

// Run runs a command to its end.
func Run(ctx context.Context, argv []string) (Finished, error) {
	if err := forgetOwnPeak(); err != nil {
		return Finished{}, err
	}
	began := time.Now()
	p, err := start(ctx, argv, logOutput)
	if err != nil {
		return Finished{}, err
	}
	defer p.Stop()
	<-p.exited
	took := time.Since(began)
	state := p.cmd.ProcessState
	if !state.Success() {
		return Finished{}, p.Explain(errors.New(state.String()))
	}
	output, err := p.Log()
	return Finished{Took: took, Peak: peakOf(state), Output: output}, err
}

// Listen starts the command that argv returns for a free port, and waits until it listens there, on loopback.
func Listen(ctx context.Context, argv func(port string) []string) (p *Process, address string, err error) {
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, "", err
	}
	address = free.Addr().String()
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	if err := free.Close(); err != nil {
		return nil, "", err
	}
	if p, err = start(ctx, argv(port), logOutput); err != nil {
		return nil, "", err
	}
	deadline := time.Now().Add(time.Minute)
	for time.Now().Before(deadline) && !p.Exited() {
		if connection, err := net.Dial("tcp", address); err == nil {
			_ = connection.Close()
			return p, address, nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	defer p.Stop()
	return nil, "", p.Explain(fmt.Errorf("nothing listens on %s", address))
}

// Exited reports whether the child has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Log returns the child's standard error so far.
func (p *Process) Log() (string, error) {
	text, err := os.ReadFile(p.log.Name())
	return string(text), err
}

// Explain adds the end of the child's log to an error that is not nil.
func (p *Process) Explain(err error) error {
	if err == nil {
		return nil
	}
	log, _ := p.Log()
	if log == "" {
		return err
	}
	return fmt.Errorf("%w; its log ends: %s", err, log[max(0, len(log)-300):])
}

// Stop kills the child and waits for it.
func (p *Process) Stop() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.exited
	p.removeLog()
}

func (p *Process) removeLog() {
	_ = p.log.Close()
	_ = os.Remove(p.log.Name())
}

// Usage is what a running child has used.
type Usage struct {
	// CPU includes that of its own children that have ended, to the hundredth of a second.
	CPU          time.Duration
	Memory, Peak int64 // resident bytes
}
