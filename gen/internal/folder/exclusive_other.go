//go:build !windows && (!unix || aix)

package folder

import (
	"io"
	"os"
)

// holdFolder excludes nobody, as this system has no flock.
func holdFolder(opened *os.File) (io.Closer, error) { return opened, nil }
