// Package prose turns a document's Markdown and HTML into the plain text that a model reads.
package prose

import (
	"bufio"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"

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
