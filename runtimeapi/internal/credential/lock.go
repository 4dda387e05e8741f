package credential

import (
	"context"
	"errors"
	"os"
	"time"
)

const lockInterval = 20 * time.Millisecond

var errLocked = errors.New("another process holds the lock")

// lockFile waits until no other caller of it, in any process, holds the file at path. The lock ends with the process at the latest.
func lockFile(ctx context.Context, path string) (unlock func(), err error) {
	for {
		file, err := openLocked(path)
		if err == nil {
			return func() { _ = file.Close() }, nil
		}
		if !errors.Is(err, errLocked) {
			return nil, err
		}
		select {
		case <-time.After(lockInterval):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func openLocked(path string) (*os.File, error) {
	// NFS locks only a file that is open for writing.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, err
	}
	err = tryLock(file)
	if err == nil && replaced(file, path) {
		err = errLocked
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// replaced reports whether path names another file now, as it does when the last holder of the lock has saved a token.
func replaced(file *os.File, path string) bool {
	opened, err := file.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(path)
	return err == nil && !os.SameFile(opened, current)
}
