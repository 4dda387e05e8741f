package tree

import "slices"

// maxRepeats is the most repeated keys that are reported for a file.
const maxRepeats = 100

// withoutRepeats returns members, in place, with each key once. A repeated object that only adds members is merged.
func (f *File) withoutRepeats(members []Node) []Node {
	if !f.hasRepeat(members) {
		return members
	}
	positions := make(map[string]int, len(members))
	var merged mergedKeys
	kept := members[:0]
	for i := range members {
		member := &members[i]
		position, isRepeat := positions[member.Key]
		if !isRepeat {
			positions[member.Key] = len(kept)
			kept = append(kept, *member)
			continue
		}
		earlier := &kept[position]
		if merged.merge(earlier, member) || equal(earlier, member) {
			continue
		}
		delete(merged, earlier)
		*earlier = *member
		if len(f.Repeats) < maxRepeats {
			repeat := *member
			f.Repeats = append(f.Repeats, &repeat)
		}
	}
	return kept
}

// hasRepeat reports whether two members have the same key. Nearly no object has, so it takes no memory to find out.
func (f *File) hasRepeat(members []Node) bool {
	const comparedInPairs = 16
	if len(members) <= comparedInPairs {
		for i := range members {
			earlier := Node{Kind: Object, Children: members[:i]}
			if earlier.Get(members[i].Key) != nil {
				return true
			}
		}
		return false
	}
	f.keys = slices.Grow(f.keys[:0], len(members))
	for i := range members {
		f.keys = append(f.keys, members[i].Key)
	}
	slices.Sort(f.keys)
	return len(slices.Compact(f.keys)) < len(members)
}

// mergedKeys has the keys of each object that was repeated, so that many repeats take linear time.
type mergedKeys map[*Node]map[string]bool

// merge adds the members of repeat to earlier, if both are objects and they have no key in common.
func (m *mergedKeys) merge(earlier, repeat *Node) (merged bool) {
	if !earlier.Is(Object) || !repeat.Is(Object) {
		return false
	}
	if *m == nil {
		*m = mergedKeys{}
	}
	keys := (*m)[earlier]
	if keys == nil {
		keys = map[string]bool{}
		for member := range earlier.Members {
			keys[member.Key] = true
		}
		(*m)[earlier] = keys
		earlier.Children = slices.Clip(earlier.Children) // an alias may share them
	}
	if slices.ContainsFunc(repeat.Children, func(member Node) bool { return keys[member.Key] }) {
		return false
	}
	for member := range repeat.Members {
		keys[member.Key] = true
	}
	if len(earlier.Children) == cap(earlier.Children) {
		earlier.Children = slices.Grow(earlier.Children, len(earlier.Children)) // append's smaller steps leave much more garbage
	}
	earlier.Children = append(earlier.Children, repeat.Children...)
	return true
}

// equal reports whether a and b are the same JSON text.
func equal(a, b *Node) bool {
	if a.Kind != b.Kind || a.Text != b.Text {
		return false
	}
	return slices.EqualFunc(a.Children, b.Children, func(x, y Node) bool { return x.Key == y.Key && equal(&x, &y) })
}
