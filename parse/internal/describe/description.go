package describe

import (
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Wording returns the description without the sentences that are added to it.
func (d Draft) Wording() string {
	d.SameSummaryAs = ""
	return d.Description(&catalog.Operation{})
}

// Notes returns the sentences that a model needs in order to choose op, whoever has described it.
func Notes(op *catalog.Operation) []string {
	var notes []string
	if op.Deprecated {
		notes = append(notes, "Deprecated.")
	}
	if op.Effect == catalog.Irreversible {
		notes = append(notes, "Irreversible.")
	}
	if op.Reads() && op.Paged() {
		notes = append(notes, "Paged.")
	}
	if op.Body != nil && op.Body.Rule != "" {
		notes = append(notes, op.Body.Rule)
	}
	return notes
}

// Description returns the summary, then what a model needs in order to choose, then the document's detail.
func (d Draft) Description(op *catalog.Operation) string {
	notes := Notes(op)
	if d.SameSummaryAs != "" && !d.Derived {
		notes = append(notes, "Calls "+wording.Shorten(wording.Line(d.label), 200)+".")
	}
	if d.authored != "" {
		tail := strings.Join(notes, " ")
		return strings.TrimSpace(wording.Shorten(d.authored, LongestDescription-len(tail)-1) + " " + tail)
	}
	head := strings.Join(append([]string{d.Summary}, notes...), " ")
	room := min(d.detailBytes, LongestDescription-len(head)-1)
	for _, sentence := range d.detail {
		room -= len(sentence) + 1
		if room < 0 {
			break
		}
		head += " " + sentence
	}
	return head
}
