package sdk

import (
	"bufio"
	"errors"
	"io"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/outline"
)

// lineReader reads lines, and keeps no more than limit bytes of one.
type lineReader struct {
	in     *bufio.Reader
	limit  int
	buffer []byte
}

func newLineReader(in io.Reader, limit int) *lineReader {
	return &lineReader{in: bufio.NewReaderSize(in, 64<<10), limit: limit}
}

// next returns a line, which is valid until the next call. Of a line over the limit, it returns only the outline.
// The last line comes with the error that ended the input.
func (r *lineReader) next() (line []byte, tooLong *outline.Outline, err error) {
	line = r.buffer[:0]
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = r.in.ReadSlice('\n')
		if tooLong == nil && len(line)+len(piece) > r.limit {
			tooLong = outline.Of(line)
			line = nil
		}
		if tooLong == nil {
			line = append(line, piece...)
		} else {
			_, _ = tooLong.Write(piece) // it never fails
		}
	}
	if cap(line) <= keptBuffer {
		r.buffer = line
	}
	return line, tooLong, err
}
