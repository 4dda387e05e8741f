package result

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// longText is the length from which a text competes with a list to be the one that is cut.
const longText = 1000

// series is the list, text or large map of a value that is shown part by part.
// It depends on the value alone, so that each _skip counts in the same one.
type series struct {
	path  []string
	value gjson.Result
}

func findSeries(data gjson.Result) series {
	found := series{value: data}
	for found.value.Type == gjson.JSON {
		var key, largest gjson.Result
		count := 0
		for k, member := range found.value.All() {
			count++
			if count > 1 && found.value.IsArray() {
				return found
			}
			if weight(member) > weight(largest) {
				key, largest = k, member
			}
		}
		// With no member that stands out, it is the object's own entries that are many.
		if weight(largest) == 0 || len(found.value.Raw) > longText && len(largest.Raw) < len(found.value.Raw)/8 ||
			found.value.IsArray() && len(largest.Raw) < longText {
			return found
		}
		found = series{append(found.path, key.String()), largest}
	}
	return found
}

func weight(value gjson.Result) int {
	if value.Type == gjson.JSON || value.Type == gjson.String && len(value.Raw) >= longText {
		return len(value.Raw)
	}
	return 0
}

func (s series) unit() string {
	switch {
	case s.value.IsArray():
		return "items"
	case s.value.IsObject():
		return "entries"
	}
	return "characters"
}

// window is a part of some data.
type window struct {
	data         string
	series       series
	shown, total int      // in the series
	shortened    []string // paths that lost a tail which _skip does not reach
}

// cut returns at most room bytes of data, starting at the given element of its series.
func cut(data string, s series, skip, room int) window {
	w := window{series: s}
	start := w.series.value.Index
	// The rest is kept whole if that leaves the series a fair share.
	rest := data[:start] + "0" + data[start+len(w.series.value.Raw):]
	if w.series.path != nil && len(rest) > room-min(room/10, len(w.series.value.Raw)) {
		rest = w.shrink(gjson.Parse(rest), nil, room/2, w.series.path)
		start = descend(gjson.Parse(rest), w.series.path).Index
	}
	part, shown, total := w.slice(w.series.value, w.series.path, skip, room-len(rest)+1)
	w.data, w.shown, w.total = rest[:start]+part+rest[start+1:], shown, total
	return w
}

func descend(value gjson.Result, path []string) gjson.Result {
	for _, name := range path {
		for key, member := range value.All() {
			if key.String() == name {
				value = member
				break
			}
		}
	}
	return value
}

// slice returns the elements of a list, map or text from skip on that fit in room.
// It takes one even if that has to be shrunk, so that following _skip always advances.
func (w *window) slice(value gjson.Result, path []string, skip, room int) (part string, shown, total int) {
	if value.Type == gjson.String {
		return sliceText(value.Str, skip, room)
	}
	if value.Type != gjson.JSON {
		return value.Raw, 0, 0
	}
	out, full := []byte(value.Raw[:1]), false
	for key, element := range value.All() {
		total++
		if total <= skip || full {
			continue
		}
		label, text := "", element.Raw
		if value.IsObject() {
			label = key.Raw + ":"
		}
		if left := room - len(out) - len(label) - 2; len(text) > left {
			full = true
			if shown > 0 {
				continue
			}
			text = w.shrink(element, append(slices.Clip(path), key.String()), left, nil)
		}
		out = append(append(rawjson.AppendComma(out), label...), text...)
		shown++
	}
	return string(append(out, value.Raw[len(value.Raw)-1])), shown, total
}

func sliceText(text string, skip, room int) (part string, shown, total int) {
	start, end, size := len(text), len(text), len(`""`)
	for offset, r := range text {
		if total == skip {
			start = offset
		}
		total++
		if total <= skip || end < len(text) {
			continue
		}
		size += quotedSize(r)
		if size > room && shown > 0 {
			end = offset
		} else {
			shown++
		}
	}
	return rawjson.Quote(text[start:end]), shown, total
}

func quotedSize(r rune) int {
	switch r {
	case '"', '\\', '\n', '\r', '\t':
		return len(`\n`)
	case '\u2028', '\u2029', utf8.RuneError:
		return len(`\u0000`)
	}
	if r < ' ' {
		return len(`\u0000`)
	}
	return utf8.RuneLen(r)
}

// shrink makes a value fit in room by dropping tails, but keeps the member at the path keep.
func (w *window) shrink(value gjson.Result, path []string, room int, keep []string) string {
	if len(value.Raw) <= room || value.Type != gjson.JSON && value.Type != gjson.String {
		return value.Raw
	}
	if value.IsObject() || len(keep) > 0 {
		return w.shrinkMembers(value, path, room, keep)
	}
	part, shown, total := w.slice(value, path, 0, room)
	if shown < total {
		w.shortened = append(w.shortened, strings.Join(path, "."))
	}
	return part
}

// shrinkMembers gives each member an equal share, and what the small ones leave to the large ones.
func (w *window) shrinkMembers(value gjson.Result, path []string, room int, keep []string) string {
	const leastShare = 24
	type member struct{ key, value gjson.Result }
	var members []*member
	dropped := false
	room -= len("{}")
	reserved := 0
	for key, v := range value.All() {
		label := len(key.Raw) + len(":,")
		if need := label + min(len(v.Raw), leastShare); reserved+need <= room || len(keep) > 0 && key.String() == keep[0] {
			members, reserved = append(members, &member{key, v}), reserved+need
		} else {
			dropped = true
		}
	}
	if dropped {
		w.shortened = append(w.shortened, strings.Join(path, "."))
	}
	for _, m := range members {
		room -= len(m.key.Raw) + len(":,")
	}
	bySize := slices.SortedStableFunc(slices.Values(members),
		func(a, b *member) int { return cmp.Compare(len(a.value.Raw), len(b.value.Raw)) })
	for i, m := range bySize {
		var below []string
		if len(keep) > 0 && m.key.String() == keep[0] {
			below = keep[1:]
		}
		m.value.Raw = w.shrink(m.value, append(slices.Clip(path), m.key.String()), room/(len(members)-i), below)
		room -= len(m.value.Raw)
	}

	out := []byte(value.Raw[:1])
	for _, m := range members {
		out = rawjson.AppendComma(out)
		if value.IsObject() {
			out = append(append(out, m.key.Raw...), ':')
		}
		out = append(out, m.value.Raw...)
	}
	return string(append(out, value.Raw[len(value.Raw)-1]))
}
