//go:build e2e

package process

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"testing"
	"time"
)

// WithMemoryCap returns c with a limit on its writable memory. A Go program that passes the limit ends with "out of memory".
// A limit on address space would not do, as Go reserves far more of it than it uses.
func (c Command) WithMemoryCap(t *testing.T, limit int) Command {
	t.Helper()
	capped := New(t, "prlimit", fmt.Sprint("--data=", limit), "--", c.Path).With(c.Args...)
	capped.Env = c.Env
	return capped
}

// PeakMemory returns the most bytes that a running process has had resident.
// The figure that a parent gets on exit is of no use, as it starts from the parent's own size.
func PeakMemory(pid int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, after, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kibibytes int
	if _, err := fmt.Sscan(string(after), &kibibytes); err != nil {
		return 0, fmt.Errorf("process %d has ended", pid)
	}
	return kibibytes << 10, nil
}

// Outcome is how a program ended.
type Outcome struct {
	ExitCode int // -1 if a signal ended it
	Stderr   string
	// PeakMemory is the last reading of the function PeakMemory, which was taken every few milliseconds.
	PeakMemory int
}

// Measure runs c to its end, whether or not it succeeds. It is killed when ctx ends.
func (c Command) Measure(ctx context.Context, t *testing.T) Outcome {
	t.Helper()
	var stderr bytes.Buffer
	cmd := c.Cmd(ctx)
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	peak := 0
	for {
		reading, err := PeakMemory(cmd.Process.Pid)
		if err != nil {
			break
		}
		peak = reading
		time.Sleep(2 * time.Millisecond)
	}
	_ = cmd.Wait() // its ProcessState tells the same
	return Outcome{ExitCode: cmd.ProcessState.ExitCode(), Stderr: stderr.String(), PeakMemory: peak}
}
