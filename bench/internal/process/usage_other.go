//go:build !linux

package process

import (
	"errors"
	"os"
	"time"
)

var errNotLinux = errors.New("CPU time and memory can be measured only on Linux")

// Usage reads the child's counters.
func (*Process) Usage() (Usage, error) { return Usage{}, errNotLinux }

// OwnCPU returns the CPU time of this process, and of its children that have ended.
func OwnCPU() time.Duration { return 0 }

// Children counts the processes that the child has started and not yet waited for.
func (*Process) Children() (int, error) { return 0, errNotLinux }

func forgetOwnPeak() error { return errNotLinux }

func peakOf(*os.ProcessState) int64 { return 0 }
