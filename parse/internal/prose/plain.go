// Package prose turns a document's Markdown and HTML into the plain text that a model reads.
package prose

import (
	"bufio"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// longestSource is far more than any description keeps. The Markdown parser is quadratic on some input.
const longestSource = 8 << 10

// inlineData matches an embedded image, which a cut must not turn into text.
var inlineData = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`;base64,[\w+/=]+`) })

// Cleaner makes plain text, and remembers it, as documents repeat themselves. It is not safe for concurrent use.
type Cleaner struct {
	markdown goldmark.Markdown
	writer   *bufio.Writer // without one, the renderer makes its own for each text
	known    map[string]string
}

// NewCleaner returns a Cleaner.
func NewCleaner() *Cleaner {
	return &Cleaner{
		markdown: goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(goldhtml.WithUnsafe())),
		writer:   bufio.NewWriter(nil),
		known:    map[string]string{},
	}
}

// Plain returns source as one line of sentences, with no markup, link targets or invisible characters.
func (c *Cleaner) Plain(source string) string {
	if len(source) > longestSource {
		source = wording.Clip(inlineData().ReplaceAllString(source, ""), longestSource)
	}
	source = strings.TrimSpace(source)
	if !mayHaveMarkup(source) {
		return wording.Line(strings.ReplaceAll(source, "`", ""))
	}
	text, known := c.known[source]
	if !known {
		text = fromHTML(c.toHTML(source))
		if strings.Contains(source, "&lt;/") {
			text = fromHTML(text) // HTML that was escaped once too often
		}
		text = withoutLinkSentences(spellAlerts(text))
		c.known[source] = text
	}
	return text
}

func (c *Cleaner) toHTML(source string) string {
	var rendered strings.Builder
	c.writer.Reset(&rendered)
	_ = c.markdown.Convert(dedent(source), c.writer) // a Builder takes any write
	return rendered.String()
}

// mayHaveMarkup reports whether source may hold more markup than backticks, and so needs the parser.
func mayHaveMarkup(source string) bool {
	startsWithMarkup := strings.IndexAny(source, "#>_") == 0
	hasMarkup := strings.ContainsAny(source, "<[*&\\\n") || strings.Contains(source, " _")
	return startsWithMarkup || hasMarkup || strings.Contains(source, "For more")
}

// dedent keeps text that is merely indented from being read as code.
func dedent(source string) []byte {
	out := make([]byte, 0, len(source))
	for line := range strings.Lines(source) {
		out = append(out, strings.TrimLeft(line, " \t")...)
	}
	return out
}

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

// spellAlerts turns GitHub's "[!NOTE]" into "Note:".
func spellAlerts(text string) string {
	if !strings.Contains(text, "[!") {
		return text
	}
	for _, alert := range []string{"NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"} {
		text = strings.ReplaceAll(text, "[!"+alert+"]", alert[:1]+strings.ToLower(alert[1:])+":")
	}
	return text
}

// withoutLinkSentences drops the sentences, after the first, that only sent a reader to a link.
func withoutLinkSentences(text string) string {
	if !strings.Contains(text, "For ") && !strings.Contains(text, "earn more") {
		return text
	}
	sentences := wording.Sentences(text)
	kept := sentences[:1]
	for _, sentence := range sentences[1:] {
		if !onlyLinks(sentence) {
			kept = append(kept, sentence)
		}
	}
	return strings.Join(kept, " ")
}

func onlyLinks(sentence string) bool {
	lower := strings.ToLower(sentence)
	if strings.HasPrefix(lower, "for ") {
		return wording.ContainsWords(lower, "information", "details") && wording.ContainsWords(lower, "see")
	}
	return strings.HasPrefix(strings.TrimPrefix(lower, "to "), "learn more")
}
