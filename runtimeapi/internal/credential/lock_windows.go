package credential

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// tryLock locks file until it is closed, or returns errLocked.
func tryLock(file *os.File) error {
	// Windows lets no other handle read or write locked bytes, so the byte that is locked lies far past the file's end.
	position := &windows.Overlapped{OffsetHigh: 1}
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, position)
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errLocked
	}
	return err
}
