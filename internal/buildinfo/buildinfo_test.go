package buildinfo

import (
	"runtime/debug"
	"testing"
)

func TestVersion(t *testing.T) {
	main := func(version string) debug.BuildInfo {
		return debug.BuildInfo{Main: debug.Module{Path: Module, Version: version}}
	}
	dependency := func(own debug.Module) debug.BuildInfo {
		return debug.BuildInfo{Main: debug.Module{Path: "app", Version: "v9.0.0"}, Deps: []*debug.Module{&own}}
	}
	for _, c := range []struct {
		info debug.BuildInfo
		want string
	}{
		{main("v1.2.3"), "v1.2.3"},
		{main("v0.0.0-20270102030405-9c5d580abcde"), "commit 9c5d580abcde"},
		{main("v1.2.4-0.20270102030405-9c5d580abcde+dirty"), "commit 9c5d580abcde (modified)"},
		{main("(devel)"), "devel"},
		{dependency(debug.Module{Path: Module, Version: "v1.2.3"}), "v1.2.3"},
		{dependency(debug.Module{Path: Module, Version: "v0.0.0", Replace: &debug.Module{Path: "../clone"}}), "devel"},
	} {
		if got := version(&c.info); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
