package runtimeapi

import (
	"embed"
	"io/fs"
)

//go:embed [a-z]*
var source embed.FS

// Source returns this folder and all below it, from which the generator takes each server's copy of the runtime.
// A program that does not call it does not carry the files. Source itself is not part of a copy.
func Source() fs.FS { return source }
