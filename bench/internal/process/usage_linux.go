package process

import (
	"cmp"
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
	if err != nil {
		return Usage{}, err
	}
	memory, memoryErr := bytesIn(string(status), "VmRSS")
	peak, peakErr := bytesIn(string(status), "VmHWM")
	return Usage{CPU: time.Duration(cpu.Nano()) + counts.childrenCPU, Memory: memory, Peak: peak}, cmp.Or(memoryErr, peakErr)
}

// bytesIn reads a size from a process's status file.
func bytesIn(status, field string) (int64, error) {
	_, rest, _ := strings.Cut(status, field+":")
	var kibibytes int64
	_, err := fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10, err
}

// OwnCPU returns the CPU time of this process, and of its children that have ended.
func OwnCPU() time.Duration {
	var own unix.Timespec
	var children unix.Rusage
	// These fail only for an argument that the system does not know.
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &own)
	_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &children)
	return time.Duration(own.Nano() + children.Utime.Nano() + children.Stime.Nano())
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

// The numbers of some fields of a stat file, from proc_pid_stat(5).
const (
	firstField          = 3 // after the name
	parentField         = 4
	childrenUserField   = 16
	childrenSystemField = 17
)

func readStat(file string) (s stat, err error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return s, err
	}
	// The name may hold spaces.
	fields := strings.Fields(string(content[strings.LastIndex(string(content), ")")+1:]))
	if len(fields) <= childrenSystemField-firstField {
		return s, fmt.Errorf("%s is cut short", file)
	}
	var user, system time.Duration
	wanted := []string{fields[parentField-firstField], fields[childrenUserField-firstField], fields[childrenSystemField-firstField]}
	_, err = fmt.Sscan(strings.Join(wanted, " "), &s.parent, &user, &system)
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
