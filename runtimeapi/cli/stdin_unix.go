//go:build unix

package cli

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// polledFile reads a pipe or a socket in blocking mode without ever blocking: the runtime's network poller
// waits for it, where a blocking read would tie up a thread. The mode is shared with every process that has
// the pipe, so it must stay as it is, however this process ends.
type polledFile struct {
	io.Closer
	conn syscall.RawConn
}

// polled returns a reader of file that ties up no thread, or nil if file is not a pipe or a socket. It leaves file open.
func polled(file *os.File) io.ReadCloser {
	info, err := file.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return nil
	}
	flags, err := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
	if err != nil {
		return nil
	}
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	// NewFile gives the poller only a descriptor that is non-blocking at that moment.
	setErr := unix.SetNonblock(descriptor, true)
	duplicate := os.NewFile(uintptr(descriptor), file.Name())
	restoreErr := unix.SetNonblock(descriptor, flags&unix.O_NONBLOCK != 0)
	conn, connErr := duplicate.SyscallConn()
	// Only a file that the poller has taken supports deadlines.
	if errors.Join(setErr, restoreErr, connErr, duplicate.SetReadDeadline(time.Time{})) != nil {
		_ = duplicate.Close() // nothing was read from it
		return nil
	}
	return polledFile{Closer: duplicate, conn: conn}
}

func (f polledFile) Read(into []byte) (int, error) {
	var n int
	var readErr error
	waitErr := f.conn.Read(func(descriptor uintptr) (done bool) {
		n, readErr = readIfReady(int(descriptor), into)
		return !errors.Is(readErr, unix.EAGAIN)
	})
	if err := cmp.Or(waitErr, readErr); err != nil {
		return 0, err
	}
	if n == 0 && len(into) > 0 {
		return 0, io.EOF
	}
	return n, nil
}

// readIfReady returns EAGAIN where a read would block.
func readIfReady(descriptor int, into []byte) (int, error) {
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLIN}}, 0)
		if err == nil && n == 0 {
			return 0, unix.EAGAIN
		}
		if err == nil {
			n, err = unix.Read(descriptor, into)
		}
		if !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
