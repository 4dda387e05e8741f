package cut

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

const (
	// longText is the length from which a text competes with a list to be the one that is cut.
	longText = 1000
	// mostLargeMembers is how many members of an object may be large while one of them is still the one that is cut.
	mostLargeMembers = 4
)

// FindSeries returns the series of data, which is compact JSON, for results of limit bytes.
// The same data and limit always give the same series.
func FindSeries(data string, limit int) *Series {
	f := finder{data: data, longText: min(longText, limit/4), room: limit / 4}
	value := f.measure(0)
	var path []string
	for f.descends(value) {
		path = append(path, gjson.Parse(value.mainKey).String())
		value = *value.main
	}
	s := &Series{Path: path, Length: value.count, data: data, start: value.start, elements: elements(data[value.start:value.end])}
	if s.IsText() {
		s.Length = s.elements.count()
	}
	return s
}

type finder struct {
	data     string
	longText int
	room     int // that is left for the small members beside the series, which every part repeats
}

// outline is what the choice of a series needs to know of one value.
type outline struct {
	start, end int
	count      int // of its items or entries
	// main is the largest member of an object that can be cut, or the only item of a list. mainKey is its key or index, as JSON.
	main    *outline
	mainKey string
	// smallMembers is an object's size without its largest members.
	smallMembers int
}

func (o outline) size() int { return o.end - o.start }

// descends reports whether the series lies in a value's main member, rather than being the value's own elements.
func (f *finder) descends(value outline) bool {
	if value.main == nil {
		return false
	}
	if f.data[value.start] == '[' {
		return value.main.size() >= f.longText
	}
	f.room -= value.smallMembers
	standsOut := value.size() <= f.longText || value.main.size() >= value.size()/8
	return standsOut && f.room >= 0
}

// measure outlines the value that starts at an offset. It reads each byte once, however deep the series lies.
func (f *finder) measure(start int) outline {
	switch f.data[start] {
	case '{':
		return f.measureObject(start)
	case '[':
		return f.measureList(start)
	}
	return outline{start: start, end: rawjson.ValueEnd(f.data, start)}
}

func (f *finder) measureObject(start int) outline {
	object := outline{start: start}
	var main outline
	var largestSizes [mostLargeMembers]int // in ascending order
	at := start + len("{")
	for ; f.data[at] != '}'; object.count++ {
		keyStart := elements(f.data).start(at)
		keyEnd := rawjson.ValueEnd(f.data, keyStart)
		member := f.measure(keyEnd + len(":"))
		if f.canBeCut(member) && member.size() > main.size() {
			main = member
			object.mainKey = f.data[keyStart:keyEnd]
		}
		if member.size() > largestSizes[0] {
			largestSizes[0] = member.size()
			slices.Sort(largestSizes[:])
		}
		at = member.end
	}
	object.end = at + len("}")
	if object.mainKey != "" {
		object.main = new(main)
	}
	object.smallMembers = object.size()
	for _, size := range largestSizes {
		object.smallMembers -= size
	}
	return object
}

func (f *finder) measureList(start int) outline {
	at := start + len("[")
	if f.data[at] == ']' {
		return outline{start: start, end: at + len("]")}
	}
	first := f.measure(at)
	list := outline{start: start, count: 1}
	for at = first.end; f.data[at] == ','; list.count++ {
		at = rawjson.ValueEnd(f.data, at+len(","))
	}
	list.end = at + len("]")
	if list.count == 1 && f.canBeCut(first) {
		list.main = new(first)
		list.mainKey = "0"
	}
	return list
}

func (f *finder) canBeCut(value outline) bool {
	all := elements(f.data[value.start:value.end])
	if all.isText() {
		return len(all) >= f.longText
	}
	return !all.isScalar()
}
