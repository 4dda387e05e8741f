//go:build !linux

package process

import (
	"errors"
	"os"
)

var errNotLinux = errors.New("CPU time and memory can be measured only on Linux")

// Usage reads the child's counters.
func (*Process) Usage() (Usage, error) { return Usage{}, errNotLinux }

func forgetOwnPeak() error { return errNotLinux }

func peakOf(*os.ProcessState) int64 { return 0 }
