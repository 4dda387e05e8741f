//go:build !unix

package cli

import (
	"io"
	"os"
)

// polled returns nil, as only Unix has the poller that it needs.
func polled(*os.File) io.ReadCloser { return nil }
