// Package buildinfo says which version of this module a program holds, and where that came from.
package buildinfo

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// Module is the path of this module.
const Module = "github.com/openapi2mcp/openapi2mcp"

// Version returns this module's tag, or else its commit, or else "devel".
func Version() string { return version(read()) }

// Published returns the version at which the go command downloaded this module, or "" if it was built from a clone.
func Published() string {
	if own := find(read()); own.Sum != "" && own.Replace == nil {
		return own.Version
	}
	return ""
}

// Clone returns the folder from which this module was built, or "" if the build does not say or the folder is gone.
func Clone() string {
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(file, "..", "..", "..")
	if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil || !filepath.IsAbs(root) {
		return ""
	}
	return root
}

func read() *debug.BuildInfo {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info
	}
	return &debug.BuildInfo{}
}

// find returns this module, which is a dependency in a program that uses the generator as a library.
func find(info *debug.BuildInfo) debug.Module {
	for _, candidate := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if candidate.Path == Module {
			return *candidate
		}
	}
	return debug.Module{}
}

func version(info *debug.BuildInfo) string {
	own := find(info)
	stamped, modified := strings.CutSuffix(own.Version, "+dirty")
	name, _ := module.PseudoVersionRev(stamped) // a tag is no pseudo-version, and gives ""
	switch {
	case own.Replace != nil || !semver.IsValid(stamped):
		return "devel"
	case name == "":
		name = stamped
	default:
		name = "commit " + name
	}
	if modified {
		return name + " (modified)"
	}
	return name
}
