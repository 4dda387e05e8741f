//go:build unix

package cli

import (
	"io/fs"
	"os"
	"syscall"
)

// pollable returns a pipe or socket as a file that the runtime waits on with its network
// poller, where a blocking read would tie up a thread. It returns any other file as it is.
func pollable(file *os.File) *os.File {
	info, err := file.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return file
	}
	descriptor := file.Fd()
	if syscall.SetNonblock(int(descriptor), true) != nil {
		return file
	}
	return os.NewFile(descriptor, file.Name())
}
