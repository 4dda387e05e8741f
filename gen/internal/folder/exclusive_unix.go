//go:build unix && !aix

package folder

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// holdFolder takes a flock on the folder itself. It closes opened, or returns it as the hold.
func holdFolder(opened *os.File) (io.Closer, error) {
	// Any other error is from a file system that has no locks. A run there goes ahead without one.
	err := unix.Flock(int(opened.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) || wasRemoved(opened) {
		opened.Close()
		return nil, errBusy
	}
	return opened, nil
}

// wasRemoved reports whether the folder's path has stopped leading to it since it was opened.
func wasRemoved(opened *os.File) bool {
	held, err := opened.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(opened.Name())
	return err != nil || !os.SameFile(held, current)
}
