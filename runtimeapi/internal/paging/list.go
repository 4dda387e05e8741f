package paging

import (
	"cmp"
	"hash/crc32"
	"slices"

	"github.com/tidwall/gjson"
)

// list is the items of a page.
type list struct {
	found bool
	// uncertain says that the reply has several lists, and that this is only the longest.
	uncertain bool
	items     gjson.Result
	length    int64
}

func newList(items gjson.Result) list {
	return list{found: true, items: items, length: items.Get("#").Int()}
}

// findList returns the list that the document names, or else one with a usual name, or else the only one with items.
func findList(members []member, declared string) list {
	usual := []string{declared, "data", "items", "results", "value", "values", "entries", "records", "content", "resources", "rows", "hits"}
	for _, name := range usual {
		if i := slices.IndexFunc(members, func(m member) bool { return m.name == name && m.value.IsArray() }); name != "" && i >= 0 {
			return newList(members[i].value)
		}
	}
	var longest list
	withItems := 0
	for _, m := range members {
		if !mayBeList(m) {
			continue
		}
		candidate := newList(m.value)
		if candidate.length > 0 {
			withItems++
		}
		if candidate.length >= longest.length {
			longest = candidate
		}
	}
	longest.uncertain = withItems > 1
	return longest
}

// mayBeList is false for the lists that stand beside a page's items.
func mayBeList(m member) bool {
	return m.value.IsArray() && !slices.Contains([]string{"links", "included", "schemas", "sort", "facets", "errors", "warnings"}, m.name)
}

// wrappedMembers returns the members of the one object that has the list, if the reply has none at its top.
func wrappedMembers(top []member) []member {
	if slices.ContainsFunc(top, mayBeList) {
		return nil
	}
	var wrapped []member
	for _, m := range top {
		if !m.value.IsObject() || holdsPaging(m.name) {
			continue
		}
		if inner := membersOf(m.value); slices.ContainsFunc(inner, mayBeList) {
			if wrapped != nil {
				return nil
			}
			wrapped = inner
		}
	}
	return wrapped
}

// digest tells a page from another. It goes by ids where it can, as other fields may change between two requests.
func (l list) digest() uint32 {
	digest := crc32.NewIEEE()
	for item := range l.items.Values() {
		_, _ = digest.Write([]byte(cmp.Or(idOf(item).Raw, item.Raw) + ",")) // a hash never fails
	}
	return digest.Sum32()
}

func idOf(item gjson.Result) gjson.Result {
	if id := item.Get("id"); id.Type != gjson.Null {
		return id
	}
	return gjson.Result{}
}

// lastID returns the id of the last item, which may not exist.
func (l list) lastID() gjson.Result {
	var last gjson.Result
	for item := range l.items.Values() {
		last = item
	}
	return idOf(last)
}
