package result

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/cut"
)

// position is a point in a reply. As text, it is the value of both held and _skip.
// It needs no protection: whatever it says, a caller reaches only their own replies.
type position struct {
	handle string
	index  int // the number of elements of the series that have been shown
	// checked says that the two fields below are set, as they are in a position that a result gave.
	checked  bool
	series   uint16 // tells the series from another in the same reply
	checksum uint32 // of what has been shown, to compare with a reply that is fetched again
}

func positionAt(handle string, series *cut.Series, index int) position {
	return position{handle: handle, index: index, checked: true, series: seriesID(series), checksum: series.Checksum(index)}
}

func seriesID(series *cut.Series) uint16 {
	return uint16(crc32.ChecksumIEEE(fmt.Appendf(nil, "%q %d", series.Path, series.Length)))
}

func (p position) String() string {
	return fmt.Sprintf("%s.%d.%04x%08x", p.handle, p.index, p.series, p.checksum)
}

func parsePosition(text string) (position, error) {
	handle, rest, _ := strings.Cut(text, ".")
	count, digits, _ := strings.Cut(rest, ".")
	index, indexErr := strconv.ParseUint(count, 10, 31)
	checks, checksErr := strconv.ParseUint(digits, 16, 48)
	if handle == "" || indexErr != nil || checksErr != nil {
		return position{}, errors.New("_skip must be a number, or exactly the value that an earlier result gave")
	}
	return position{handle: handle, index: int(index), checked: true, series: uint16(checks >> 32), checksum: uint32(checks)}, nil
}
