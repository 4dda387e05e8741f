package process

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Usage reads the child's counters.
func (p *Process) Usage() (Usage, error) {
	pid := p.cmd.Process.Pid
	// This is clock_getcpuclockid's clock: it counts nanoseconds, where /proc counts ticks.
	var cpu unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|2), &cpu); err != nil {
		return Usage{}, fmt.Errorf("reading CPU time: %w", err)
	}
	counts, err := readStat(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return Usage{}, err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	bytes := func(field string) (kibibytes int64) {
		_, rest, _ := strings.Cut(string(status), field+":")
		_, fault := fmt.Sscan(rest, &kibibytes)
		err = errors.Join(err, fault)
		return kibibytes << 10
	}
	usage := Usage{CPU: time.Duration(cpu.Nano()) + counts.childrenCPU, Memory: bytes("VmRSS"), Peak: bytes("VmHWM")}
	return usage, err
}

// Children counts the processes that the child has started and not yet waited for.
func (p *Process) Children() (count int, err error) {
	files, err := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		// One that cannot be read has just ended.
		if counts, err := readStat(file); err == nil && counts.parent == p.cmd.Process.Pid {
			count++
		}
	}
	return count, err
}

// stat is the part of a process's stat file that is used.
type stat struct {
	parent      int
	childrenCPU time.Duration
}

func readStat(file string) (s stat, err error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return s, err
	}
	// The name may hold spaces. The fields after it are numbered from 3 in proc_pid_stat(5).
	fields := strings.Fields(string(content[strings.LastIndex(string(content), ")")+1:]))
	if len(fields) < 17-2 {
		return s, fmt.Errorf("%s is cut short", file)
	}
	var user, system time.Duration
	_, err = fmt.Sscan(fields[4-3]+" "+fields[16-3]+" "+fields[17-3], &s.parent, &user, &system)
	const tick = 10 * time.Millisecond
	s.childrenCPU = (user + system) * tick
	return s, err
}

// forgetOwnPeak is needed because a child's peak memory starts at its parent's.
func forgetOwnPeak() error {
	debug.FreeOSMemory()
	return os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

func peakOf(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // it is an int32 on 32-bit systems
}
