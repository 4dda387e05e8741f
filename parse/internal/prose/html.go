package prose

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// fromHTML joins the blocks of an HTML fragment as sentences.
func fromHTML(source string) string {
	var blocks []string
	var block strings.Builder
	endBlock := func(ending func(string) string) {
		if text := wording.Line(block.String()); text != "" {
			blocks = append(blocks, ending(text))
		}
		block.Reset()
	}
	var skipping atom.Atom
	for tokens := html.NewTokenizer(strings.NewReader(source)); ; {
		kind := tokens.Next()
		switch kind {
		case html.ErrorToken:
			endBlock(wording.Sentence)
			return withoutLeadIn(blocks)
		case html.TextToken:
			if skipping == 0 {
				block.Write(tokens.Text())
			}
			continue
		case html.CommentToken, html.DoctypeToken:
			continue
		}
		raw := string(tokens.Raw())
		name, attributes := tokens.TagName()
		tag := atom.Lookup(name)
		isBareStart := kind == html.StartTagToken && !attributes
		switch {
		case skipping != 0:
			if tag == skipping && kind == html.EndTagToken {
				skipping = 0
			}
		case isBareStart && isPlaceholder(tag) && !strings.Contains(source, "</"+raw[1:]):
			tokens.NextIsNotRawText()
			block.WriteString(raw) // as in "Bearer <token>"
		case kind == html.StartTagToken && isDropped(tag):
			if tag == atom.Pre {
				endBlock(wording.Sentence)
				blocks = []string{withoutLeadIn(blocks)}
			}
			skipping = tag
		case tag == atom.Td || tag == atom.Br:
			block.WriteByte(' ')
		case isHeading(tag) && kind == html.EndTagToken:
			endBlock(func(text string) string { return strings.TrimRight(text, ":.") + ":" })
		case isHeading(tag) || isBlock(tag):
			endBlock(wording.Sentence)
		}
	}
}

// withoutLeadIn joins blocks, less a last sentence such as "For example:", whose subject is gone.
func withoutLeadIn(blocks []string) string {
	text := strings.TrimSpace(strings.Join(blocks, " "))
	if !strings.HasSuffix(text, ":") {
		return text
	}
	sentences := wording.Sentences(text)
	if len(sentences) == 1 {
		return strings.TrimSuffix(text, ":") + "."
	}
	return strings.Join(sentences[:len(sentences)-1], " ")
}

// isDropped reports whether an element's content is code or a table's head, and so no part of a description.
func isDropped(tag atom.Atom) bool {
	return slices.Contains([]atom.Atom{atom.Script, atom.Style, atom.Pre, atom.Thead}, tag)
}

func isHeading(tag atom.Atom) bool {
	return slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, tag)
}

func isBlock(tag atom.Atom) bool {
	return slices.Contains([]atom.Atom{
		atom.P, atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Tr, atom.Table, atom.Dt, atom.Dd,
		atom.Blockquote, atom.Hr, atom.Details, atom.Summary, atom.Section,
	}, tag)
}

// isPlaceholder reports whether a tag that is never closed is more likely a word in angle brackets.
func isPlaceholder(tag atom.Atom) bool {
	isCommon := slices.Contains([]atom.Atom{
		atom.Br, atom.B, atom.I, atom.U, atom.A, atom.Em, atom.Strong, atom.Code, atom.Span, atom.Img,
		atom.Td, atom.Th, atom.Pre, atom.Script, atom.Style,
	}, tag)
	return !isCommon && !isBlock(tag) && !isHeading(tag)
}
