package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// errBusy says that another run holds the folder.
var errBusy = errors.New("the folder is in use")

// retryInterval is how often a waiting run tries again. A blocking system call could not be cancelled.
const retryInterval = 20 * time.Millisecond

// Acquire waits until no other run holds the folder, and holds it until release is called or the process ends.
// The operating system keeps the hold, so it needs no file and cannot outlive a killed run.
//
// If the folder does not exist, create says whether to make it or to hold nothing.
// release removes the folders that were made, if they are still empty.
func Acquire(ctx context.Context, folder string, create bool) (release func(), err error) {
	made := missingFolders(folder)
	removeMade := func() {
		for _, name := range made {
			_ = os.Remove(name) // it fails, rightly, on a folder that is not empty
		}
	}
	for {
		hold, err := tryAcquire(folder, create)
		switch {
		case err == nil:
			return func() {
				if create {
					removeMade() // first, so that no run takes a folder that is about to go
				}
				hold.Close()
			}, nil
		case errors.Is(err, fs.ErrNotExist) && !create:
			return func() {}, nil
		case !errors.Is(err, errBusy):
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("waiting for another run in %s: %w", folder, context.Cause(ctx))
		case <-time.After(retryInterval):
		}
	}
}

func tryAcquire(folder string, create bool) (io.Closer, error) {
	if err := checkIsFolder(folder); err != nil {
		return nil, err
	}
	if create {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return nil, cannotWrite(folder, err)
		}
	}
	opened, err := os.Open(folder)
	if errors.Is(err, fs.ErrNotExist) && create {
		return nil, errBusy // a run that failed has just removed it
	}
	if err != nil {
		return nil, err
	}
	return holdFolder(opened)
}

// missingFolders returns folder and those above it that do not exist, the deepest first.
func missingFolders(folder string) []string {
	var missing []string
	for folder = filepath.Clean(folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, folder)
	}
	return missing
}
