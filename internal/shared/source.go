// Package shared holds, in its folders, the packages that both the generator and the runtime use.
// They are copied into each server with the runtime.
package shared

import (
	"embed"
	"io/fs"
)

//go:embed [a-z]*
var source embed.FS

// Source returns this folder and all below it, from which the generator copies the packages that the runtime imports.
func Source() fs.FS { return source }
