package folder

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Signature is what a client relies on in a tool.
type Signature struct {
	Effect      catalog.Effect
	Destructive bool
	// Required are the names of the arguments that every call must give.
	Required []string
	// Digest changes with anything in the tool.
	Digest string
	// Route is a digest of the method and the path, by which a renamed tool is known again.
	Route string
	// Aspects and Arguments tell which part of the tool has changed.
	Aspects, Arguments []Aspect
	// FormerName is what the first release called the tool. It stands in for Route in a record of that release, and is not recorded.
	FormerName string
}

// oldNames returns the old name of each new tool that is an old one renamed.
func oldNames(before, after map[string]Signature) map[string]string {
	goneByRoute := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		route := before[name].Route
		if now, kept := after[name]; route != "" && (!kept || now.Route != route) {
			goneByRoute[route] = append(goneByRoute[route], name)
		}
	}
	renamed := map[string]string{}
	for name, now := range after {
		former, hadFormer := before[now.FormerName]
		switch gone := goneByRoute[now.Route]; {
		case before[name].Route == now.Route:
		case len(gone) == 1:
			renamed[name] = gone[0]
		case hadFormer && former.Route == "":
			renamed[name] = now.FormerName
		}
	}
	return renamed
}

// toolChanges names the tools that differ, and says where that matters to callers or to safety. renamed is from oldNames.
func toolChanges(before, after map[string]Signature, renamed map[string]string) []string {
	removed := maps.Clone(before)
	for name := range after {
		delete(removed, name)
		delete(removed, renamed[name])
	}
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(removed)) {
		changes = append(changes, "removed "+name)
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		old, existed := before[name]
		now := after[name]
		switch oldName := renamed[name]; {
		case oldName != "":
			changes = append(changes, explained("renamed "+oldName+" to "+name, before[oldName], now))
		case !existed:
			changes = append(changes, fmt.Sprintf("added   %s (%s)", name, now.Effect))
		case old.Digest != now.Digest && old.Aspects == nil && now.Aspects != nil:
			changes = append(changes, explained("changed "+name, old, now)+" (the lock file is too old to say more)")
		case old.Digest != now.Digest:
			changes = append(changes, explained("changed "+name, old, now))
		}
	}
	return changes
}

func explained(change string, old, now Signature) string {
	return strings.TrimSuffix(change+": "+strings.Join(append(warnings(old, now), reasons(old, now)...), "; "), ": ")
}

func warnings(old, now Signature) []string {
	var all []string
	switch {
	case old.Effect == catalog.Read && now.Effect != catalog.Read:
		all = append(all, "lost its read-only annotation: it is now "+string(now.Effect))
	case old.Destructive && !now.Destructive:
		all = append(all, fmt.Sprintf("lost its destructive annotation: it was %s and is now %s", old.Effect, now.Effect))
	case old.Effect == catalog.Irreversible && now.Effect != old.Effect:
		all = append(all, "lost its confirmation: it is no longer irreversible")
	case old.Effect != now.Effect || old.Destructive != now.Destructive:
		all = append(all,
			fmt.Sprintf("changed its safety annotations: it was %s and is now %s, destructive %t", old.Effect, now.Effect, now.Destructive))
	}
	for _, argument := range now.Required {
		if !slices.Contains(old.Required, argument) {
			all = append(all, "gained the required argument "+argument)
		}
	}
	return all
}
