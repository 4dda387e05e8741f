package tree

import (
	"fmt"
	"strings"
)

// Position is a place in a file. Lines and columns start at 1; a line of 0 means the whole file.
type Position struct {
	File         string
	Line, Column int
}

// String returns "file:line:column", or only the file's name if there is no line.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Position returns where n, or its key if it has one, starts.
func (n *Node) Position() Position {
	if n.line > 0 {
		return Position{File: n.File.Name, Line: int(n.line), Column: int(n.column)}
	}
	return n.File.at(int(n.column))
}

// Error is a fault at a position.
type Error struct {
	Position Position
	Message  string
}

// Error returns the position, and then the message.
func (e *Error) Error() string { return e.Position.String() + ": " + e.Message }

// Errorf returns an *Error at n's position.
func (n *Node) Errorf(format string, operands ...any) error {
	return &Error{Position: n.Position(), Message: fmt.Sprintf(format, operands...)}
}

// markInterval is the number of bytes between line marks. A mark for each line could be many times the size of the file.
const markInterval = 1024

// lineMark says which line an offset is in.
type lineMark struct {
	offset    int
	line      int
	lineStart int
}

// advance returns the mark of a later offset in text.
func (m lineMark) advance(text string, offset int) lineMark {
	passed := text[m.offset:offset]
	if breaks := strings.Count(passed, "\n"); breaks > 0 {
		m.line += breaks
		m.lineStart = m.offset + strings.LastIndexByte(passed, '\n') + 1
	}
	m.offset = offset
	return m
}

func (f *File) markLines() []lineMark {
	marks := []lineMark{{line: 1}}
	for offset := markInterval; offset <= len(f.text); offset += markInterval {
		marks = append(marks, marks[len(marks)-1].advance(f.text, offset))
	}
	return marks
}

// at returns the position of a byte of the file.
func (f *File) at(offset int) Position {
	mark := f.lineIndex()[offset/markInterval].advance(f.text, offset)
	return Position{File: f.Name, Line: mark.line, Column: offset - mark.lineStart + 1}
}

// line returns the text of the line with a number, if the file has one.
func (f *File) line(number int) (text string, found bool) {
	for line := range strings.SplitSeq(f.text, "\n") {
		number--
		if number == 0 {
			return strings.TrimRight(line, "\r"), true
		}
	}
	return "", false
}
