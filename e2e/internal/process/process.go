//go:build e2e

// Package process runs other programs for a test, and ends them with it.
package process

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

// Command is a program and its arguments.
type Command struct {
	Path string
	Args []string
	Env  []string // besides the test's own
}

// New returns a command, or fails the test if the program is not installed.
func New(t *testing.T, program string, args ...string) Command {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Fatalf("this test needs %s, which .ci/run installs: %v", program, err)
	}
	return Command{Path: path, Args: args}
}

// With returns c with further arguments.
func (c Command) With(args ...string) Command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

// Cmd returns c ready to start. It is killed when ctx ends.
func (c Command) Cmd(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Env = append(os.Environ(), c.Env...)
	return cmd
}

// Run runs c to its end, and fails the test unless it succeeds.
func (c Command) Run(t *testing.T) (stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	cmd := c.Cmd(t.Context())
	cmd.Stdout = &out
	cmd.Stderr = &log
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, tail(out.String()), tail(log.String()))
	}
	return out.String(), log.String()
}

// Server is a program that listens on an address.
type Server struct {
	Address string

	cmd    *exec.Cmd
	log    string // a file, so that a line is there as soon as it is written
	exited chan struct{}
}

// Serve starts c, and waits until it listens on address. A test that fails shows its output.
func (c Command) Serve(t *testing.T, address string) *Server {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Address: address, cmd: c.Cmd(t.Context()), log: log.Name(), exited: make(chan struct{})}
	s.cmd.Stdout = log
	s.cmd.Stderr = log
	if err := errors.Join(s.cmd.Start(), log.Close()); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(s.exited)
		_ = s.cmd.Wait() // its ProcessState tells the same
	}()
	t.Cleanup(func() {
		<-s.exited
		if t.Failed() {
			t.Logf("output of %s:\n%s", s.cmd, tail(s.Output(t)))
		}
	})

	Await(t, c.Path+" to listen", func() bool {
		if s.hasExited() {
			t.Fatalf("%s did not start: %s", c.Path, s.cmd.ProcessState)
		}
		return dial(t.Context(), address) == nil
	})
	return s
}

// URL returns the server's URL, with no path.
func (s *Server) URL() string { return "http://" + s.Address }

// PID returns the id of the server's process.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Output returns all that the server has written so far.
func (s *Server) Output(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(s.log)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Terminate sends SIGTERM, and waits until the server refuses connections.
func (s *Server) Terminate(t *testing.T) {
	t.Helper()
	if err := s.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	Await(t, "the server to stop listening", func() bool { return errors.Is(dial(t.Context(), s.Address), syscall.ECONNREFUSED) })
}

// Wait waits for the server to exit, and returns its exit code.
func (s *Server) Wait(t *testing.T) int {
	t.Helper()
	Await(t, "the server to exit", s.hasExited)
	return s.cmd.ProcessState.ExitCode()
}

func (s *Server) hasExited() bool {
	select {
	case <-s.exited:
		return true
	default:
		return false
	}
}

// tail returns the end of a program's output, where the cause of a failure usually is.
func tail(output string) string {
	const most = 12_000
	return output[max(0, len(output)-most):]
}
