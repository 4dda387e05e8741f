package result

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/cut"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/fields"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// Whole is all of a reply that a model may see, before fields are selected and it is cut.
type Whole struct {
	operation *catalog.Operation // nil for a script's value
	changed   bool               // getting it changed something
	arguments rawjson.Object     // of the call that got it, less the server's own
	fields    fieldChoice        // of that call
	mark      string             // the part of that call's _skip that chose the page

	status   int
	data     string
	isBytes  bool           // data is from BytesAsJSON
	members  rawjson.Object // the envelope's others, such as headers
	nextPage string         // the arguments that get the API's next page, or ""
	notes    []string

	// latest spares a model that reads on the work of selecting and measuring again.
	latest atomic.Pointer[selected]
}

func newWhole(call Call, r *reply.Reply) *Whole {
	whole := &Whole{
		operation: call.Operation,
		changed:   !call.Operation.Reads(),
		arguments: tool.WithoutOwn(call.Operation, call.Values),
		mark:      call.mark(),
		status:    r.Status,
		data:      rawjson.QuoteLargeIntegers(r.Data),
		nextPage:  r.Next,
		notes:     slices.Clip(r.Notes),
	}
	if shown := headers(call.Operation, r); shown != "" {
		whole.members = rawjson.Object{{Key: "headers", Value: shown}}
	}
	if r.Status >= http.StatusMultipleChoices && r.Header.Get("Location") != "" {
		whole.notes = append(whole.notes, "The API redirects to headers.location, which was not followed.")
	}
	if r.More && r.Next == "" {
		whole.notes = append(whole.notes, "The API has more than this reply shows, but the arguments of its next page are not known.")
	}
	return whole
}

func (w *Whole) isReplyTo(call Call) bool {
	samePage := call.mark() == "" || call.mark() == w.mark // held alone, which has no mark, also serves as _skip
	return w.operation == call.Operation && samePage && slices.Equal(w.arguments, tool.WithoutOwn(call.Operation, call.Values))
}

// isRead reports whether the reply can be fetched again.
func (w *Whole) isRead() bool { return w.operation != nil && w.operation.Effect == catalog.Read }

// size is the most memory that w takes while it is held: its data, and a selection of it.
func (w *Whole) size() int {
	return 2*len(w.data) + len(w.arguments.String()) + len(w.members.String()) + len(w.nextPage) + len(w.mark)
}

// fieldChoice is the value of _fields.
type fieldChoice struct {
	name  string // of the argument
	paths []string
	given bool // by the model; otherwise the paths are the tool's default
}

// selected is what a fieldChoice leaves of a Whole.
type selected struct {
	fields.Selection
	choice fieldChoice
	note   string
	series func() *cut.Series

	checkLayout sync.Once
	fitsLayout  bool
}

// isAdmittedBy takes the layout of the reply's operation, or nil. It checks the data only once, and not again for each part.
func (s *selected) isAdmittedBy(layout *Layout) bool {
	if layout == nil {
		return true
	}
	s.checkLayout.Do(func() { s.fitsLayout = layout.admits(s.Data) })
	return s.fitsLayout
}

func (w *Whole) selectFields(ctx context.Context, choice fieldChoice, maxBytes int) (*selected, error) {
	latest := w.latest.Load()
	if latest != nil && latest.choice.given == choice.given && slices.Equal(latest.choice.paths, choice.paths) {
		return latest, nil
	}
	s := &selected{Selection: fields.Selection{Data: w.data}, choice: choice}
	if len(choice.paths) > 0 && w.data != "" {
		selection, err := fields.Select(ctx, w.data, choice.paths)
		if err != nil && w.isRead() {
			return nil, err
		}
		if err == nil {
			s.apply(selection, w.isRead(), maxBytes)
		}
	}
	s.series = sync.OnceValue(func() *cut.Series { return cut.FindSeries(s.Data, maxBytes) })
	w.latest.Store(s)
	return s, nil
}

// apply takes a selection, unless a mistyped path would cost the whole reply, or a part of one that cannot be fetched again.
func (s *selected) apply(selection fields.Selection, isRead bool, maxBytes int) {
	missed := ""
	if selection.Unmatched != nil {
		missed = "Nothing matches " + s.choice.name + " " + wording.Shorten(strings.Join(selection.Unmatched, ", "), maxBytes/10)
	}
	if selection.KeptNothing || missed != "" && !isRead {
		if s.choice.given {
			s.note = missed + ", so no field was dropped."
		}
		return
	}
	s.Selection = selection
	switch {
	case !s.choice.given:
		s.note = "Only the default " + s.choice.name + ` are shown; ["*"] gives all.`
	case missed != "":
		s.note = missed + "."
	}
}
