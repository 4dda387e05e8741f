// Package result turns the API's reply into what a model reads: within its
// context, true to the output schema, and with nothing dropped in silence.
package result

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// MinBytes is the smallest limit on a result that leaves room for its note.
const MinBytes = 500

// Call is what shaping a result needs to know of its call.
type Call struct {
	Operation *catalog.Operation
	Checker   *arguments.Checker
	Layout    *Layout
	Values    rawjson.Object
	URL       *url.URL
	MaxBytes  int
}

// again returns the call's arguments from the start of the reply.
func (c *Call) again() rawjson.Object { return c.Values.Without(tool.SkipArgument(c.Operation)) }

// envelope holds JSON values, of which the empty ones are left out.
type envelope struct {
	status                 int
	dataKey                string
	data, headers, nextArg string
	notes                  []string
}

func (e envelope) String() string {
	members := rawjson.Object{
		{Key: "status", Value: strconv.Itoa(e.status)}, {Key: e.dataKey, Value: e.data},
		{Key: "headers", Value: e.headers}, {Key: "next", Value: e.nextArg}, {Key: "note"},
	}
	if len(e.notes) > 0 {
		members[len(members)-1].Value = rawjson.Quote(strings.Join(e.notes, " "))
	}
	return members.String()
}

// Shape returns the tool's result for a reply whose status is below 400.
func (c *Call) Shape(r *reply.Reply) *mcp.CallToolResult {
	e := envelope{status: r.Status, dataKey: "data", data: r.Data, notes: slices.Clip(r.Notes)}
	next := c.nextPage(r)
	if next != nil {
		e.nextArg = next.String()
	}
	e.headers = c.headers(r, next != nil)
	if r.Status >= http.StatusMultipleChoices && r.Header.Get("Location") != "" {
		e.notes = append(e.notes, "The API redirects to headers.location, which was not followed.")
	}
	if r.Blob != nil {
		return c.blob(r, e)
	}
	c.selectFields(&e)
	if e.data != "" && !c.Layout.admits(e.data) {
		e.dataKey = "untyped"
	}
	return Structured(c.fit(e))
}

// Structured returns a result that has a JSON object both as text and as structured content.
func Structured(object string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: object}}, StructuredContent: rawjson.Value(object)}
}

func (c *Call) selectFields(e *envelope) {
	name, paths := tool.FieldsArgument(c.Operation), c.Operation.Fields
	given := c.Values.Get(name)
	if given != "" {
		paths = nil
		for path := range gjson.Parse(given).Values() {
			paths = append(paths, path.Str)
		}
	}
	if len(paths) == 0 || e.data == "" || slices.Contains(paths, "*") {
		return
	}
	selected, unmatched := selectFields(e.data, paths)
	whole := len(unmatched) == len(paths) || unmatched != nil && c.Operation.Effect != catalog.Read
	missed := "Nothing matches " + name + " " + wording.Shorten(strings.Join(unmatched, ", "), c.MaxBytes/10)
	switch {
	case whole && given == "":
	case whole:
		e.notes = append(e.notes, missed+", so no field was dropped.")
	case given == "":
		e.data, e.notes = selected, append(e.notes, "Only the default "+name+` are shown; ["*"] gives all.`)
	case unmatched != nil:
		e.data, e.notes = selected, append(e.notes, missed+".")
	default:
		e.data = selected
	}
}

// fit returns the envelope within the limit.
func (c *Call) fit(e envelope) string {
	skip := int(max(0, min(gjson.Parse(c.Values.Get(tool.SkipArgument(c.Operation))).Num, 1<<30)))
	if skip == 0 || e.data == "" {
		if len(e.data) <= c.MaxBytes {
			if text := e.String(); len(text) <= c.MaxBytes {
				return text
			}
		}
	}
	if len(e.headers)+len(e.nextArg) > c.MaxBytes/2 {
		e.headers, e.nextArg, e.notes = "", "", append(e.notes, "The headers and the next page's arguments are too long to show.")
	}
	if e.data != "" {
		// The note and next depend on the cut, so the room for data is found by trial.
		const usualWrapping = 150
		s := findSeries(gjson.Parse(e.data))
		for room, slack := c.MaxBytes-min(usualWrapping+len(e.headers)+len(c.Values.String()), c.MaxBytes/4), 0; room > 0; slack = 2*slack + 8 {
			text := c.windowed(e, cut(e.data, s, skip, room), skip).String()
			if len(text) <= c.MaxBytes {
				return text
			}
			room -= len(text) - c.MaxBytes + slack
		}
	}
	note := "The reply does not fit this server's limit on results. " + strings.Join(e.notes, " ")
	if c.Operation.Effect != catalog.Read {
		note = doNotRepeat + " " + note
	}
	return envelope{status: e.status, notes: []string{wording.Clip(note, c.MaxBytes/3)}}.String()
}

const doNotRepeat = "The call succeeded: do not repeat it."

func (c *Call) windowed(e envelope, w window, skip int) envelope {
	e.data = w.data
	of := ""
	if w.series.path != nil {
		of = " in " + wording.Shorten(strings.Join(w.series.path, "."), 80)
	}
	note := fmt.Sprintf("Showing %s %d to %d of %d%s.", w.series.unit(), skip+1, skip+w.shown, w.total, of)
	if w.shown == 0 {
		note = fmt.Sprintf("There are only %d %s%s.", w.total, w.series.unit(), of)
	}
	fields, skipName := tool.FieldsArgument(c.Operation), tool.SkipArgument(c.Operation)
	if w.shortened != nil {
		note += " Also cut short: " + wording.Shorten(strings.Join(w.shortened, ", "), c.MaxBytes/10) + "."
		if skipName != "" && fields != "" {
			note += " Read such a path alone with " + fields + "."
		}
	}
	switch rest := strconv.Itoa(skip + w.shown); {
	case skipName == "":
		e.nextArg, note = "", note+" "+doNotRepeat
	case skip+w.shown >= w.total:
	case len(c.Values.String()) > c.MaxBytes/4:
		e.nextArg, note = "", note+" For the rest, call again with "+skipName+" "+rest+"."
	default:
		e.nextArg, note = c.Values.With(skipName, rest).String(), note+" For the rest, call again with next."
	}
	e.notes = append(slices.Clip(e.notes), note)
	return e
}
