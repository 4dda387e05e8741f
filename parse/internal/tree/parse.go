package tree

import (
	"bufio"
	"bytes"
	"io"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// commentThenObject tells a comment from a key in YAML that is a path, such as /*.
var commentThenObject = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?://.*|/\*(?s:.*?)\*/)\s*)+\{`)
})

// Decoded returns a file's text as UTF-8, whatever its byte order mark says.
func Decoded(file io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(file, 16<<10), unicode.BOMOverride(transform.Nop))
}

// Parse reads Decoded content as JSON or YAML, whatever its file's extension says, and counts it against budget.
// The tree keeps content, which must not change. Any error is an *Error.
func Parse(name string, location *url.URL, content []byte, budget *Budget) (*File, error) {
	if err := budget.Add(Size{Bytes: len(content)}, Position{File: name}); err != nil {
		return nil, err
	}
	f := &File{Name: name, Location: location, text: unsafe.String(unsafe.SliceData(content), len(content))}
	f.lineIndex = sync.OnceValue(f.markLines)
	if !utf8.Valid(content) {
		return nil, &Error{
			Position: f.at(strings.IndexRune(f.text, utf8.RuneError)),
			Message:  "this is not UTF-8 text; save the file as UTF-8",
		}
	}
	start := strings.TrimLeft(f.text, " \t\r\n")
	if startsComment(start) && commentThenObject().MatchString(start) {
		return nil, &Error{Position: f.at(len(f.text) - len(start)), Message: commentInJSON}
	}
	if !bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) {
		return f, f.parseYAML(content, budget)
	}

	values, err := f.countJSON()
	if err != nil {
		return nil, err
	}
	syntaxErr := f.checkJSON(content)
	if syntaxErr == nil {
		return f, f.parseJSON(values, budget)
	}
	// YAML has braces too, and takes JSON with trailing commas. But it would take a comment for part of a value.
	if syntaxErr.Message == commentInJSON || f.parseYAML(content, budget) != nil {
		return nil, syntaxErr // the file is most likely meant as JSON, even if it passed a limit as YAML
	}
	return f, nil
}
