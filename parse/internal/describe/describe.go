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
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// ManyOperations is the size of API from which context is scarce, and descriptions are shorter.
const ManyOperations = 300

const (
	longestDescription = 1024
	scarceDetail       = 300 // bytes after the summary, past ManyOperations
	longestSummary     = 250
	longestTitle       = 80
)

// Draft is what the document says of an operation, as plain text.
type Draft struct {
	Title string
	// Summary is one sentence. Derived says that the document gave none, so it comes from the id or the path.
	Summary string
	Derived bool
	// Twin is another operation with the same summary, if any.
	Twin *spec.Operation

	source *spec.Operation
	detail []string
	room   int    // for detail
	chosen string // the author's whole description
}

// Drafts reads all operations together, as boilerplate and look-alikes show only that way.
func Drafts(operations []*spec.Operation) []Draft {
	cleaner := prose.NewCleaner()
	drafts := make([]Draft, len(operations))
	uses, room := map[string]int{}, longestDescription
	if len(operations) > ManyOperations {
		room = scarceDetail
	}
	for i, op := range operations {
		sentences := slices.Concat(wording.Sentences(wording.Sentence(cleaner.Plain(op.Summary))),
			wording.Sentences(cleaner.Plain(op.Description)))
		if op.Borrowed && sentences != nil {
			sentences = slices.Insert(sentences, 0, fromName(op)+".")
		}
		drafts[i] = Draft{source: op, room: room, detail: distinct(sentences), chosen: cleaner.Plain(op.Settings.Description)}
		for _, sentence := range drafts[i].detail {
			uses[sentence]++
		}
	}
	boilerplate := func(sentence string) bool {
		return (uses[sentence] >= 5 || uses[sentence] >= 3 && 2*uses[sentence] >= len(operations)) && !warns(sentence) ||
			aboutScopes(sentence)
	}

	bySummary := map[string]*Draft{}
	for i := range drafts {
		d := &drafts[i]
		d.Derived = len(d.detail) == 0 || !strings.ContainsFunc(d.detail[0], unicode.IsLetter)
		if d.Derived {
			d.detail = []string{fromName(d.source)}
		}
		d.Summary = capitalized(wording.Sentence(wording.Shorten(d.detail[0], longestSummary)))
		addsNothing := func(sentence string) bool { return boilerplate(sentence) || restates(sentence, d.Summary) }
		d.detail = slices.DeleteFunc(d.detail[1:], addsNothing)
		d.Title = wording.Shorten(cmp.Or(wording.Line(d.source.Settings.Title), d.title()), longestTitle)

		key := strings.ToLower(cmp.Or(d.chosen, d.Summary))
		if twin := bySummary[key]; twin != nil {
			d.Twin, twin.Twin = twin.source, cmp.Or(twin.Twin, d.source)
		} else {
			bySummary[key] = d
		}
	}
	return drafts
}

// title is the summary, unless that is only the long first sentence of a description.
func (d *Draft) title() string {
	words := wording.Words(d.source.ID)
	if len(words) > 1 && (d.Derived || d.source.Borrowed || d.source.Summary == "" && len(d.Summary) > longestTitle) {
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

// warns reports whether a sentence matters however often it is repeated.
func warns(sentence string) bool {
	lower := strings.ToLower(sentence)
	return strings.Contains(lower, "be undone") || strings.Contains(lower, "irreversibl") ||
		strings.Contains(lower, "deprecated") && strings.Contains(lower, "instead")
}

// aboutScopes reports whether a sentence says what a token needs, which a model cannot change.
func aboutScopes(sentence string) bool {
	return strings.Contains(sentence, " scope") && (strings.Contains(sentence, "OAuth") || strings.Contains(sentence, "access token"))
}

// restates reports whether a sentence has no word of substance that the summary lacks.
func restates(sentence, summary string) bool {
	if len(sentence) > 2*len(summary)+40 {
		return false
	}
	known := wording.Words(summary)
	return !slices.ContainsFunc(wording.Words(sentence), func(word string) bool {
		if slices.Contains([]string{
			"a", "an", "the", "of", "for", "to", "in", "this", "all", "specified", "given", "existing", "new",
			"endpoint", "use", "your",
		}, word) {
			return false
		}
		return !slices.ContainsFunc(known,
			func(other string) bool { return strings.TrimRight(other, "es") == strings.TrimRight(word, "es") })
	})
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
	return d.chosen == "" && len(d.detail) == 0 && len(wording.Words(d.Summary)) < 2 && len(d.Summary) == utf8.RuneCountInString(d.Summary)
}

// Authored reports whether x-mcp gives the description.
func (d Draft) Authored() bool { return d.chosen != "" }

// Description returns the summary, then what a model needs in order to choose, then the document's detail.
func (d Draft) Description(op *catalog.Operation) string {
	var notes []string
	if op.Deprecated {
		notes = append(notes, "Deprecated.")
	}
	if op.Effect == catalog.Irreversible {
		notes = append(notes, "Irreversible.")
	}
	if op.Effect == catalog.Read && op.Paged() {
		notes = append(notes, "Paged.")
	}
	if op.Body != nil && op.Body.Rule != "" {
		notes = append(notes, op.Body.Rule)
	}
	if d.Twin != nil && !d.Derived {
		notes = append(notes, "Calls "+wording.Shorten(wording.Line(d.source.Label()), 200)+".")
	}
	if d.chosen != "" {
		tail := strings.Join(notes, " ")
		return strings.TrimSpace(wording.Shorten(d.chosen, longestDescription-len(tail)-1) + " " + tail)
	}
	head := strings.Join(append([]string{d.Summary}, notes...), " ")
	room := min(d.room, longestDescription-len(head)-1)
	for _, sentence := range d.detail {
		room -= len(sentence) + 1
		if room < 0 {
			break
		}
		head += " " + sentence
	}
	return head
}
