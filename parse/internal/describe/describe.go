// Package describe writes each tool's title and description.
package describe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
)

// ManyOperations is the size of API from which context is scarce, and descriptions are shorter.
const ManyOperations = 300

// LongestDescription is the most bytes in a description.
const LongestDescription = 1024

const (
	shortDetail    = 300 // bytes after the summary, past ManyOperations
	longestSummary = 250
	longestTitle   = 80
)

// Draft is what the document says of an operation, as plain text.
type Draft struct {
	// Title is a few words for a person.
	Title string
	// Summary is one sentence.
	Summary string
	// Derived says that the document gave no summary, so that it comes from the id or the path.
	Derived bool
	// Text is the document's summary and description, with nothing dropped.
	Text string
	// SameSummaryAs is the label of another operation with the same summary, or "".
	SameSummaryAs string

	label       string   // the operation's method and path
	detail      []string // the sentences after the summary
	detailBytes int      // how much of the detail a description may have
	authored    string   // the whole description, from x-mcp
}

// Drafts returns a draft for each operation, in the same order.
// It reads them all together, as boilerplate and equal summaries show only that way.
func Drafts(operations []*spec.Operation) []Draft {
	cleaner := prose.NewCleaner()
	detailBytes := LongestDescription
	if len(operations) > ManyOperations {
		detailBytes = shortDetail
	}
	drafts := make([]Draft, len(operations))
	uses := map[string]int{}
	for i, op := range operations {
		drafts[i] = newDraft(cleaner, op, detailBytes)
		for _, sentence := range drafts[i].detail {
			uses[sentence]++
		}
	}
	judged := make(map[string]bool, len(uses))
	isBoilerplate := func(sentence string) bool {
		inMostOperations := uses[sentence] >= 3 && 2*uses[sentence] >= len(operations)
		repeated := uses[sentence] >= 5 || inMostOperations
		if _, known := judged[sentence]; !known {
			judged[sentence] = repeated && !warns(sentence) || aboutScopes(sentence)
		}
		return judged[sentence]
	}
	for i := range drafts {
		drafts[i].summarize(operations[i], isBoilerplate)
	}
	pairSameSummaries(drafts)
	return drafts
}

// newDraft returns a draft whose detail still has every sentence, the summary included.
func newDraft(cleaner *prose.Cleaner, op *spec.Operation, detailBytes int) Draft {
	summary := wording.Sentence(cleaner.Plain(op.Summary))
	if isBanner(op.Summary) {
		summary = ""
	}
	description := cleaner.Plain(op.Description)
	sentences := slices.Concat(wording.Sentences(summary), wording.Sentences(description))
	if op.DescribedByPath && sentences != nil {
		sentences = slices.Insert(sentences, 0, fromName(op)+".")
	}
	return Draft{
		Text:        strings.TrimSpace(summary + " " + description),
		label:       op.Label(),
		detail:      distinct(sentences),
		detailBytes: detailBytes,
		authored:    cleaner.Plain(op.Settings.Description),
	}
}

// summarize takes the summary and the title from the first sentence, and drops the later ones that add nothing.
func (d *Draft) summarize(op *spec.Operation, isBoilerplate func(sentence string) bool) {
	d.Derived = len(d.detail) == 0 || !strings.ContainsFunc(d.detail[0], unicode.IsLetter)
	if d.Derived {
		d.detail = []string{fromName(op)}
	} else if onlyNamesReplacement(d.detail[0]) {
		d.Derived = true
		d.detail = slices.Insert(d.detail, 0, fromName(op))
	}
	d.Summary = capitalized(wording.Sentence(wording.Shorten(d.detail[0], longestSummary)))
	addsNothing := func(sentence string) bool { return isBoilerplate(sentence) || restates(sentence, d.Summary) }
	d.detail = slices.DeleteFunc(d.detail[1:], addsNothing)
	d.Title = wording.Shorten(cmp.Or(wording.Line(op.Settings.Title), d.title(op)), longestTitle)
}

func pairSameSummaries(drafts []Draft) {
	firstWith := map[string]*Draft{}
	for i := range drafts {
		d := &drafts[i]
		key := strings.ToLower(cmp.Or(d.authored, d.Summary))
		first := firstWith[key]
		if first == nil {
			firstWith[key] = d
			continue
		}
		d.SameSummaryAs = first.label
		first.SameSummaryAs = cmp.Or(first.SameSummaryAs, d.label)
	}
}

// title is the summary, unless that is only the long first sentence of a description.
func (d *Draft) title(op *spec.Operation) string {
	isLongSentence := op.Summary == "" && len(d.Summary) > longestTitle
	var words []string
	if d.Derived || op.DescribedByPath || isLongSentence {
		words = wording.Words(op.ID)
	}
	if len(words) > 1 {
		words = slices.CompactFunc(words, func(a, b string) bool { return wording.Singular(a) == wording.Singular(b) })
		return capitalized(wording.Line(strings.Join(words, " ")))
	}
	return cmp.Or(strings.TrimRight(d.Summary, ".:;, "), d.Summary)
}

func distinct(sentences []string) []string {
	const mostSentences = 40
	var kept []string
	for _, sentence := range sentences[:min(len(sentences), mostSentences)] {
		if !slices.Contains(kept, sentence) {
			kept = append(kept, sentence)
		}
	}
	return kept
}

func fromName(op *spec.Operation) string {
	if words := wording.Words(op.ID); len(words) > 1 {
		return wording.Line(strings.Join(words, " ") + " (" + op.Label() + ")")
	}
	return wording.Line(op.Label())
}

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); word != strings.ToLower(word) {
		return text // iOS, eBay
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Vague reports whether the description would tell a model no more than the name does.
func (d Draft) Vague() bool {
	// A script with no spaces between its words looks like one word.
	isASCII := len(d.Summary) == utf8.RuneCountInString(d.Summary)
	isOneWord := isASCII && len(wording.Words(d.Summary)) < 2
	return d.authored == "" && len(d.detail) == 0 && isOneWord
}

// Missing reports whether neither the document nor x-mcp describes the operation.
func (d Draft) Missing() bool { return d.Derived && d.authored == "" }
