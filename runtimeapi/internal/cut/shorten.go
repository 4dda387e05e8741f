package cut

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

const (
	// leastShare is the fewest bytes of a member's value that are worth showing.
	leastShare = 24
	// mostNamedBelow is how many shortened paths below one object are named before the object is named in their place.
	mostNamedBelow = 8
)

// shortener makes values fit by dropping their ends, and remembers which it has shortened.
type shortener struct {
	shortened [][]string
}

// take returns the elements after a place that fit in room, and their number.
// It takes one even if that has to be shortened, so that reading on always advances.
func (s *shortener) take(all elements, path []string, from place, room int) (taken string, count int) {
	if all.isScalar() {
		return string(all), 0
	}
	if !all.hasMore(from.offset) {
		return all.enclose(""), 0
	}
	start := all.start(from.offset)
	limit := start + room - len("[]")
	end := all.end(from.offset)
	if end > limit && !all.isText() {
		return all.enclose(s.element(all, path, from, end, limit)), 1
	}
	for count = 1; all.hasMore(end); count++ {
		next := all.end(end)
		if next > limit {
			break
		}
		end = next
	}
	return all.enclose(string(all[start:end])), count
}

// element shortens the item or entry between a place and end, so that it ends by limit.
func (s *shortener) element(all elements, path []string, from place, end, limit int) string {
	valueStart := all.valueStart(from.offset)
	label := string(all[all.start(from.offset):valueStart])
	step := strconv.Itoa(from.index)
	if label != "" {
		step = gjson.Parse(label).Str
	}
	value := gjson.Parse(string(all[valueStart:end]))
	return label + s.value(value, below(path, step), limit-valueStart, nil)
}

func below(path []string, step string) []string { return append(slices.Clip(path), step) }

// value makes a value fit in room, but keeps the member at the path keep.
func (s *shortener) value(value gjson.Result, path []string, room int, keep []string) string {
	all := elements(value.Raw)
	if len(all) <= room || all.isScalar() {
		return value.Raw
	}
	if value.IsObject() || len(keep) > 0 {
		return s.members(value, path, room, keep)
	}
	taken, count := s.take(all, path, place{offset: firstElement}, room)
	if count < all.count() {
		s.shortened = append(s.shortened, path)
	}
	return taken
}

type member struct {
	key, value gjson.Result
	keep       []string // the rest of the path to keep, if it passes through this member
}

// members gives each member an equal share of room, and what the small ones leave to the large ones.
func (s *shortener) members(container gjson.Result, path []string, room int, keep []string) string {
	room -= len("{}")
	members, dropped := membersThatFit(container, room, keep)
	for _, m := range members {
		room -= len(m.key.Raw) + len(":,")
	}

	namedBefore := len(s.shortened)
	bySize := slices.SortedStableFunc(slices.Values(members), func(a, b *member) int {
		return cmp.Compare(len(a.value.Raw), len(b.value.Raw))
	})
	for i, m := range bySize {
		share := room / (len(members) - i)
		m.value.Raw = s.value(m.value, below(path, m.key.String()), share, m.keep)
		room -= len(m.value.Raw)
	}
	tooManyToName := len(s.shortened)-namedBefore > mostNamedBelow
	switch {
	case len(keep) == 0 && (dropped || tooManyToName):
		s.shortened = append(s.shortened[:namedBefore], path)
	case dropped:
		s.shortened = append(s.shortened, path)
	}

	out := []byte(container.Raw[:1])
	for _, m := range members {
		out = rawjson.AppendComma(out)
		if container.IsObject() {
			out = append(out, m.key.Raw+":"...)
		}
		out = append(out, m.value.Raw...)
	}
	return string(out) + container.Raw[len(container.Raw)-1:]
}

// membersThatFit returns the members that can each have their least share, and whether any cannot.
func membersThatFit(container gjson.Result, room int, keep []string) (members []*member, dropped bool) {
	for key, value := range container.All() {
		need := len(key.Raw) + len(":,") + min(len(value.Raw), leastShare)
		m := &member{key: key, value: value}
		if len(keep) > 0 && key.String() == keep[0] {
			m.keep = keep[1:]
		} else if need > room {
			dropped = true
			continue
		}
		members = append(members, m)
		room -= need
	}
	return members, dropped
}
