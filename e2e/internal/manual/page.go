//go:build e2e

// Package manual reads the pages of the manual, and follows them as a reader would.
//
// The words after a code block's opening fence say what to do with the block:
//
//	sh               run it; every command must succeed
//	sh fails         run it; a command must fail
//	sh norun         skip it, as it needs something that a test does not have
//	LANG file=PATH   save it as that file; every Go block must be saved, and must compile
//	LANG output      compare it with what the last commands printed, less log lines and white space; … stands for any text
//	text printed     run the line that the last commands printed and that looks like it
//	json element     find an object with these members in the JSON list that the last commands printed
//	LANG from=PATH   find it in that file of the repository, less white space
package manual

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// Page is a Markdown file.
type Page struct {
	Path   string
	Blocks []Block
	// Anchors are those that GitHub gives the headings.
	Anchors []string
	// Links are the targets of its links and images.
	Links []string
}

// Block is a fenced block of code.
type Block struct {
	Line int
	// Section is the anchor of the heading above the block.
	Section  string
	Language string
	// Mark is the word after the language, and Path is what follows an equals sign in it.
	Mark, Path string
	Text       string
}

// Read reads a page.
func Read(t *testing.T, path string) Page {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := Page{Path: path}
	link := regexp.MustCompile(`\]\(([^)\s]+)\)`)
	var section string
	var open *Block
	for i, line := range slices.Collect(strings.Lines(string(content))) {
		words, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && open == nil:
			language, mark, _ := strings.Cut(words, " ")
			open = &Block{Line: i + 1, Section: section, Language: language}
			open.Mark, open.Path, _ = strings.Cut(mark, "=")
		case isFence:
			page.Blocks = append(page.Blocks, *open)
			open = nil
		case open != nil:
			open.Text += line
		case strings.HasPrefix(line, "#"):
			section = anchor(line)
			page.Anchors = append(page.Anchors, section)
		default:
			for _, match := range link.FindAllStringSubmatch(line, -1) {
				page.Links = append(page.Links, match[1])
			}
		}
	}
	if open != nil {
		t.Fatalf("%s:%d: the block is not closed", path, open.Line)
	}
	return page
}

func anchor(heading string) string {
	title := strings.TrimSpace(strings.TrimLeft(heading, "#"))
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// Split returns the page with only the blocks of one section, and the page with all the others.
func (p Page) Split(section string) (inside, outside Page) {
	inside = Page{Path: p.Path}
	outside = Page{Path: p.Path}
	for _, block := range p.Blocks {
		if block.Section == section {
			inside.Blocks = append(inside.Blocks, block)
		} else {
			outside.Blocks = append(outside.Blocks, block)
		}
	}
	return inside, outside
}
