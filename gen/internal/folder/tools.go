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
}

// toolChanges names the tools that differ, and says where that matters to callers or to safety.
func toolChanges(before, after map[string]Signature) []string {
	var changes []string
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
		} else if old.Digest != now.Digest {
			changes = append(changes, strings.TrimSuffix("changed "+name+": "+strings.Join(warnings(old, now), "; "), ": "))
		}
	}
	return changes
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
