package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// Lines passes a client's messages on to the SDK, which ends the session at the first one that it cannot read.
// Such a line is answered here with an error, and skipped.
type Lines struct {
	io.Closer
	in      *bufio.Reader
	out     io.Writer
	limit   int
	atEnd   func()
	line    []byte
	pending []byte
}

// NewLines reads lines of up to limit bytes from in. It calls atEnd before it reports the end.
func NewLines(in io.ReadCloser, out io.Writer, limit int, atEnd func()) *Lines {
	return &Lines{Closer: in, in: bufio.NewReaderSize(in, 64<<10), out: out, limit: limit, atEnd: atEnd}
}

func (l *Lines) Read(into []byte) (int, error) {
	for len(l.pending) == 0 {
		line, err := l.next()
		if len(line) == 0 && err != nil {
			l.atEnd()
			return 0, err
		}
		message := bytes.TrimSpace(line)
		if len(message) == 0 {
			continue
		}
		if code, fault := l.check(line); fault != "" {
			fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%s}}`+"\n", code, rawjson.Quote(fault))
		} else {
			l.pending = append(message, '\n')
		}
	}
	n := copy(into, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

// next returns a line, or enough of it to show that it is over the limit.
func (l *Lines) next() ([]byte, error) {
	l.line = l.line[:0]
	if cap(l.line) > keptBuffer {
		l.line = nil
	}
	for {
		piece, err := l.in.ReadSlice('\n')
		if len(l.line) <= l.limit {
			l.line = append(l.line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return l.line, err
		}
	}
}

func (l *Lines) check(line []byte) (code int, fault string) {
	if len(line) > l.limit {
		return jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over this server's limit of %d bytes", l.limit)
	}
	_, err := jsonrpc.DecodeMessage(line) // first, as it bounds the nesting
	switch {
	case err == nil && gjson.ValidBytes(line):
		return 0, ""
	case !json.Valid(line):
		return jsonrpc.CodeParseError, "a line must hold one message, in JSON"
	case bytes.HasPrefix(line, []byte("[{")): // older revisions have batches
		return 0, ""
	}
	return jsonrpc.CodeInvalidRequest, fmt.Sprintf("this is not a JSON-RPC message: %.200v", err)
}
