// Package cut shows JSON that is too long part by part, so that every part of it can be reached.
package cut

import (
	"hash/crc32"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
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
	// lastSurroundings spares each part the work of shortening another long value of the data.
	lastSurroundings atomic.Pointer[surroundings]
}

// place is a point between two elements.
type place struct {
	index    int
	offset   int
	checksum uint32 // of the path and of all elements before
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
	around := s.surroundingsFor(room)
	shortener := shortener{shortened: slices.Clip(around.shortened)}
	from := s.seek(skip)
	s.lastPlace.Store(&from)
	taken, shown := shortener.take(s.elements, s.Path, from, room-len(around.before)-len(around.after))
	return Part{Data: around.before + taken + around.after, Shown: shown, Shortened: shortener.shortened}
}

// surroundings are the data on either side of the series, as each part of a given room repeats it.
type surroundings struct {
	room          int
	before, after string
	shortened     [][]string
}

func (s *Series) surroundingsFor(room int) *surroundings {
	if last := s.lastSurroundings.Load(); last != nil && last.room == room {
		return last
	}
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
	around := &surroundings{room: room, before: rest[:start], after: rest[start+len(placeholder):], shortened: shortener.shortened}
	s.lastSurroundings.Store(around)
	return around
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
