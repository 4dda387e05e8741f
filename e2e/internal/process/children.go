//go:build e2e

package process

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Children returns the ids of the processes that the server has started and not yet waited for.
func (s *Server) Children(t *testing.T) (pids []int) {
	t.Helper()
	files, err := filepath.Glob("/proc/[0-9]*/stat")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		if err != nil {
			t.Fatal(err)
		}
		if status, found := statusOf(pid); found && status.parent == s.PID() {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Kill sends SIGKILL, and waits for the server to exit.
func (s *Server) Kill(t *testing.T) {
	t.Helper()
	if err := s.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	s.Wait(t)
}

// HasEnded reports whether a process has ended. A zombie has, as in a container nobody may ever wait for an orphan.
func HasEnded(pid int) bool {
	status, found := statusOf(pid)
	return !found || status.state == "Z"
}

// UserTime returns how long a running process has computed, outside the kernel.
func UserTime(pid int) time.Duration {
	status, _ := statusOf(pid)
	return status.userTime
}

type status struct {
	state    string
	parent   int
	userTime time.Duration
}

func statusOf(pid int) (s status, found bool) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return s, false
	}
	// The name may hold spaces. After it come the state and the parent, and ten fields later the user time.
	fields := strings.Fields(string(stat)[strings.LastIndex(string(stat), ")")+1:])
	if len(fields) < 12 {
		return s, false
	}
	var ticks time.Duration
	_, err = fmt.Sscan(fields[0]+" "+fields[1]+" "+fields[11], &s.state, &s.parent, &ticks)
	s.userTime = ticks * 10 * time.Millisecond
	return s, err == nil
}
