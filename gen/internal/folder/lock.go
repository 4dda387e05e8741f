package folder

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

const (
	// LockName is the file that records what was generated.
	LockName    = "openapi2mcp.lock"
	lockVersion = 1
)

// lock has a line for each file, so that only those are ever removed, and one for each tool, so that drift can be named.
type lock struct {
	files map[string][]string // the digests of a file that can carry no marker
	tools map[string]Signature
}

// Signature is what a client relies on in a tool.
type Signature struct {
	Effect      catalog.Effect
	Destructive bool
	Required    []string
	Digest      string
}

func parseLock(content string) (lock, error) {
	l := lock{map[string][]string{}, map[string]Signature{}}
	for line := range strings.Lines(content) {
		switch fields := strings.Fields(line); {
		case len(fields) == 2 && fields[0] == "version" && fields[1] != strconv.Itoa(lockVersion):
			return l, fmt.Errorf("%s is of version %s, from a newer openapi2mcp; upgrade this one", LockName, fields[1])
		case len(fields) >= 2 && fields[0] == "file":
			l.files[fields[1]] = append(l.files[fields[1]], fields[2:]...)
		case len(fields) >= 5 && fields[0] == "tool":
			l.tools[fields[1]] = Signature{catalog.Effect(fields[2]), fields[3] == "destructive", fields[5:], fields[4]}
		}
	}
	return l, nil
}

func (l lock) bytes() []byte {
	out := fmt.Appendf(nil, "# %s\nversion %d\n", templates.Marker, lockVersion)
	line := func(fields ...string) { out = append(append(out, strings.Join(fields, " ")...), '\n') }
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		line(append([]string{"file", path}, l.files[path]...)...)
	}
	for _, name := range slices.Sorted(maps.Keys(l.tools)) {
		tool, hint := l.tools[name], "-"
		if tool.Destructive {
			hint = "destructive"
		}
		line(append([]string{"tool", name, string(tool.Effect), hint, tool.Digest}, tool.Required...)...)
	}
	return out
}

// toolChanges names the tools that differ, and says where that matters to callers or to safety.
func toolChanges(before, after map[string]Signature) (changes []string) {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[name]; !kept {
			changes = append(changes, "removed "+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		old, existed := before[name]
		now := after[name]
		if !existed {
			changes = append(changes, fmt.Sprintf("added   %s (%s)", name, now.Effect))
			continue
		}
		if old.Digest == now.Digest {
			continue
		}
		var warnings []string
		switch {
		case old.Effect == catalog.Read && now.Effect != catalog.Read:
			warnings = append(warnings, "lost its read-only annotation: it is now "+string(now.Effect))
		case old.Destructive && !now.Destructive:
			warnings = append(warnings, fmt.Sprintf("lost its destructive annotation: it was %s and is now %s", old.Effect, now.Effect))
		case old.Effect == catalog.Irreversible && now.Effect != old.Effect:
			warnings = append(warnings, "lost its confirmation: it is no longer irreversible")
		case old.Effect != now.Effect || old.Destructive != now.Destructive:
			warnings = append(warnings, fmt.Sprintf("changed its safety annotations: it was %s and is now %s, destructive %t",
				old.Effect, now.Effect, now.Destructive))
		}
		for _, argument := range now.Required {
			if !slices.Contains(old.Required, argument) {
				warnings = append(warnings, "gained the required argument "+argument)
			}
		}
		changes = append(changes, strings.TrimSuffix("changed "+name+": "+strings.Join(warnings, "; "), ": "))
	}
	return changes
}
