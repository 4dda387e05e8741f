package reply

import (
	"fmt"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// noteRange says which part of the whole a 206 holds.
func (d *decoder) noteRange() {
	contentRange := wording.Clip(d.reply.Header.Get("Content-Range"), 100)
	unit, positions, hasUnit := strings.Cut(contentRange, " ")
	if !hasUnit {
		positions = contentRange
	}
	partial := "The reply is only a part of the whole (Content-Range: " + contentRange + ")."
	switch {
	case spansWhole(positions):
		d.note("The status is 206, but the reply is the whole (Content-Range: " + contentRange + ").")
	case strings.EqualFold(unit, "bytes"):
		d.noteCutShort(partial)
	case contentRange == "":
		d.note("The reply is only a part of the whole, as its status is 206.")
		d.reply.Incomplete = true
	default:
		// Some APIs page a list by a range of items, each of which is whole.
		d.note(partial)
		d.reply.Incomplete = true
	}
}

// spansWhole reports whether positions such as "0-99/100" leave nothing out.
func spansWhole(positions string) bool {
	var first, last, total int64
	_, err := fmt.Sscanf(positions, "%d-%d/%d", &first, &last, &total)
	return err == nil && first == 0 && last+1 == total
}
