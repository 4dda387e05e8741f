// Package shared holds, in its folders, the packages that both the generator and the runtime use.
// They are copied into each server with the runtime.
package shared

import (
	"embed"
	"io/fs"
)

//go:embed */*.go
var source embed.FS

// Source returns the files of the shared packages, for the generator to copy.
func Source() fs.FS { return source }
