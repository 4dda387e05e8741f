package tree

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on one file. Microsoft Graph's beta document has 1.2 million values, nested 14 deep.
const (
	MaxDepth        = 256
	MaxValues       = 6_000_000
	MaxAliasedNodes = 1_000_000 // values that YAML aliases may add
)

// Decoded returns a file's text as UTF-8, whatever its byte order mark says.
func Decoded(file io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(file, 16<<10), unicode.BOMOverride(transform.Nop))
}

// Parse reads Decoded content, whatever its file's extension says. The tree keeps content, which must not change.
func Parse(name string, location *url.URL, content []byte) (*File, error) {
	text := unsafe.String(unsafe.SliceData(content), len(content))
	f := &File{Name: name, Location: location, lineStarts: lineStarts(text)}
	if !utf8.Valid(content) {
		return nil, &Error{f.at(strings.IndexRune(text, utf8.RuneError)), "this is not UTF-8 text; save the file as UTF-8"}
	}
	if !bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) {
		return f, f.parseYAML(content)
	}
	malformed, err := f.parseJSON(content, text)
	// YAML has braces too, and takes JSON with trailing commas.
	if malformed {
		f.Repeats = nil
		if f.parseYAML(content) == nil {
			return f, nil
		}
	}
	return f, err
}

func tooDeep() string {
	return fmt.Sprintf("values are nested more than %d deep, which is the limit", MaxDepth)
}
func tooMany() string {
	return fmt.Sprintf("the file has more than %d values, which is the limit", MaxValues)
}

// withoutRepeats returns members with each key once. A repeated object that only adds members is merged.
func (f *File) withoutRepeats(members []Node) []Node {
	const searchedInPlace = 16
	var positions map[string]int
	if len(members) > searchedInPlace {
		positions = make(map[string]int, len(members))
	}
	kept := Node{Kind: Object, Children: members[:0]}
	for i := range members {
		member := &members[i]
		var earlier *Node
		if positions == nil {
			earlier = kept.Get(member.Key)
		} else if position, repeated := positions[member.Key]; repeated {
			earlier = &kept.Children[position]
		} else {
			positions[member.Key] = len(kept.Children)
		}
		switch {
		case earlier == nil:
			kept.Children = append(kept.Children, *member)
		case earlier.Is(Object) && member.Is(Object) && disjoint(earlier, member):
			earlier.Children = slices.Concat(earlier.Children, member.Children)
		case earlier.JSON() != member.JSON():
			repeat := *member
			*earlier, f.Repeats = repeat, append(f.Repeats, &repeat)
		}
	}
	return kept.Children
}

func disjoint(a, b *Node) bool {
	keys := make(map[string]bool, len(a.Children))
	for member := range a.Members {
		keys[member.Key] = true
	}
	return !slices.ContainsFunc(b.Children, func(member Node) bool { return keys[member.Key] })
}
