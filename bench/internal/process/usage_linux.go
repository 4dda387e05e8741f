package process

import (
	"errors"
	"fmt"
	"os"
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
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	bytes := func(field string) (kibibytes int64) {
		_, rest, _ := strings.Cut(string(status), field+":")
		_, fault := fmt.Sscan(rest, &kibibytes)
		err = errors.Join(err, fault)
		return kibibytes << 10
	}
	usage := Usage{CPU: time.Duration(cpu.Nano()), Memory: bytes("VmRSS"), Peak: bytes("VmHWM")}
	return usage, err
}

// forgetOwnPeak is needed because a child's peak memory starts at its parent's.
func forgetOwnPeak() error {
	debug.FreeOSMemory()
	return os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

func peakOf(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // it is an int32 on 32-bit systems
}
