package scriptwire

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// strayBytes is how much is kept of what a process prints besides its messages, to explain a crash.
const strayBytes = 300

// ErrTooLong says that a line is over a Reader's limit.
var ErrTooLong = errors.New("the line is too long")

// Reader reads the messages of a script's process.
type Reader struct {
	in    *bufio.Reader
	limit int
	stray string
}

// NewReader returns a Reader of lines that have at most limit bytes.
func NewReader(in io.Reader, limit int) *Reader {
	return &Reader{in: bufio.NewReader(in), limit: limit}
}

// Next returns the kind and the JSON of the next message. A message that the process did not finish is never returned.
func (r *Reader) Next() (Kind, string, error) {
	for {
		line, err := r.readLine()
		stray, message, _ := strings.Cut(strings.TrimSuffix(line, "\n"), string(Marker))
		if stray != "" && len(r.stray) < strayBytes {
			r.stray = wording.Clip(r.stray+stray+" ", strayBytes)
		}
		if err != nil {
			return 0, "", err
		}
		if message != "" {
			return Kind(message[0]), message[1:], nil
		}
	}
}

func (r *Reader) readLine() (string, error) {
	var line strings.Builder
	for {
		piece, err := r.in.ReadSlice('\n')
		if line.Len()+len(piece) > r.limit {
			return "", ErrTooLong
		}
		line.Write(piece)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line.String(), err
		}
	}
}

// Stray returns the start of what the process has printed besides its messages.
func (r *Reader) Stray() string { return strings.TrimSpace(r.stray) }
