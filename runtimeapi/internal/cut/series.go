// Package cut shows JSON that is too long part by part, so that every part of it can be reached.
package cut

import (
	"hash/crc32"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

const (
	// longText is the length from which a text competes with a list to be the one that is cut.
	longText = 1000
	// mostLargeMembers is how many members of an object may be large while one of them is still the one that is cut.
	mostLargeMembers = 4
)

// Series is the list, text or large map in some data that is shown part by part. It is safe for concurrent use.
type Series struct {
	// Path leads from the top of the data to the series.
	Path []string
	// Length is the number of its items, characters or entries.
	Length int

	data     string
	start    int // of the series in data
	elements elements
	// lastPlace is where the last part began, so that reading on does not scan all that came before.
	lastPlace atomic.Pointer[place]
}

// place is a point between two elements.
type place struct {
	index    int
	offset   int
	checksum uint32 // of the path and of all elements before
}

// FindSeries returns the series of data, which is compact JSON, for results of limit bytes.
// The same data and limit always give the same series.
func FindSeries(data string, limit int) *Series {
	f := finder{longText: min(longText, limit/4), room: limit / 4}
	value := gjson.Parse(data)
	var path []string
	for value.Type == gjson.JSON {
		key, member, found := f.mainMember(value)
		if !found {
			break
		}
		path = append(path, key)
		value = member
	}
	s := &Series{Path: path, data: data, start: value.Index, elements: elements(value.Raw)}
	s.Length = s.elements.count()
	return s
}

type finder struct {
	longText int
	room     int // that is left for the small members beside the series, which every part repeats
}

// mainMember returns the member that holds the series, unless the container's own elements are the series.
func (f *finder) mainMember(container gjson.Result) (key string, main gjson.Result, found bool) {
	var largestSizes []int
	for name, member := range container.All() {
		if container.IsArray() && largestSizes != nil {
			return "", main, false
		}
		if f.canBeCut(member) && len(member.Raw) > len(main.Raw) {
			key = name.String()
			main = member
		}
		largestSizes = append(largestSizes, len(member.Raw))
		slices.Sort(largestSizes)
		largestSizes = slices.Delete(largestSizes, 0, max(0, len(largestSizes)-mostLargeMembers))
	}
	if container.IsArray() {
		return key, main, len(main.Raw) >= f.longText
	}

	smallMembers := len(container.Raw)
	for _, size := range largestSizes {
		smallMembers -= size
	}
	f.room -= smallMembers
	standsOut := len(container.Raw) <= f.longText || len(main.Raw) >= len(container.Raw)/8
	return key, main, main.Exists() && standsOut && f.room >= 0
}

func (f *finder) canBeCut(value gjson.Result) bool {
	return value.Type == gjson.JSON || value.Type == gjson.String && len(value.Raw) >= f.longText
}

// Unit returns what the series is made of: "items", "entries" or "characters".
func (s *Series) Unit() string {
	switch s.elements[0] {
	case '[':
		return "items"
	case '{':
		return "entries"
	}
	return "characters"
}

// IsText reports whether the series is made of characters.
func (s *Series) IsText() bool { return s.elements.isText() }

// Checksum returns a checksum of the path and the first count elements. It tells whether they have changed.
func (s *Series) Checksum(count int) uint32 { return s.seek(count).checksum }

// seek returns the place before the element of an index, or the end.
func (s *Series) seek(index int) place {
	at := place{offset: firstElement, checksum: crc32.ChecksumIEEE([]byte(rawjson.Strings(s.Path)))}
	if last := s.lastPlace.Load(); last != nil && last.index <= index {
		at = *last
	}
	from := at.offset
	for ; at.index < min(index, s.Length); at.index++ {
		at.offset = s.elements.end(at.offset)
	}
	if at.offset > from {
		at.checksum = crc32.Update(at.checksum, crc32.IEEETable, []byte(s.elements[from:at.offset]))
	}
	return at
}

// Part is data with only some elements of its series.
type Part struct {
	Data string
	// Shown is the number of elements of the series in Data.
	Shown int
	// Shortened are the paths of other values that lost their ends. Each can be selected, and then read part by part.
	Shortened [][]string
}

// Part returns about room bytes of the data, with the series starting after skip elements.
// It is longer only if not even one shortened element fits.
func (s *Series) Part(skip, room int) Part {
	const placeholder = "0"
	var shortener shortener
	start := s.start
	rest := s.data[:start] + placeholder + s.data[start+len(s.elements):]
	// The rest is kept whole if that leaves the series a fair share.
	fairShare := min(room/10, len(s.elements))
	if s.Path != nil && len(rest) > room-fairShare {
		rest = shortener.value(gjson.Parse(rest), nil, room/2, s.Path)
		start = descend(gjson.Parse(rest), s.Path).Index
	}

	from := s.seek(skip)
	s.lastPlace.Store(&from)
	taken, shown := shortener.take(s.elements, s.Path, from, room-len(rest)+len(placeholder))
	return Part{Data: rest[:start] + taken + rest[start+len(placeholder):], Shown: shown, Shortened: shortener.shortened}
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
