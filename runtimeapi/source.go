package runtimeapi

import (
	"embed"
	"io/fs"
)

//go:embed *.go catalog cli internal
var source embed.FS

// Source returns the runtime's own files, for the generator to copy. This file is not part of the copy.
func Source() fs.FS { return source }
