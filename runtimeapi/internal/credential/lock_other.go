//go:build (!unix && !windows) || aix

package credential

import (
	"errors"
	"os"
)

func tryLock(*os.File) error { return errors.ErrUnsupported }
