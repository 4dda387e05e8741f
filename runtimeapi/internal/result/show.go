package result

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/cut"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
)

const (
	doNotRepeat = "The call succeeded: do not repeat it."
	// usualWrapping is about the bytes that a cut result needs besides its data, headers and arguments.
	usualWrapping = 320
	// roomForAdvice is the limit on results from which a note also says how to need less.
	roomForAdvice = 2000
)

// show returns as much of a reply as the view asks for and the limit allows.
func (s *Shaper) show(ctx context.Context, whole *Whole, v view) (*mcp.CallToolResult, error) {
	chosen, err := whole.selectFields(ctx, v.fields, s.MaxBytes)
	if err != nil {
		return nil, err
	}
	e := envelope{status: whole.status, dataKey: "data", data: chosen.Data, members: whole.members, notes: whole.notes}
	e = e.withNote(chosen.note)
	if e.data != "" && !chosen.isAdmittedBy(v.layout) {
		e.dataKey = "untyped"
	}

	p := presentation{Shaper: s, whole: whole, view: v, chosen: chosen}
	if v.isHeld {
		p.handle = v.from.handle
	}
	if v.from.index > 0 && e.data == "" && v.from.checked {
		return nil, v.changedError()
	}
	if v.from.index > 0 && e.data != "" {
		if p.skipped, err = v.skip(chosen.series()); err != nil {
			return nil, err
		}
	}
	if p.skipped == 0 && len(e.data) <= s.MaxBytes {
		if text := p.withNextPage(e).String(); len(text) <= s.MaxBytes {
			return Structured(text), nil
		}
	}
	return Structured(p.fit(e)), nil
}

// presentation is the making of one result.
type presentation struct {
	*Shaper
	whole   *Whole
	view    view
	chosen  *selected
	skipped int
	handle  string // under which the reply is held; "" until it has to be
}

// withNextPage offers the API's next page. It is for a result that shows the end of this one.
func (p *presentation) withNextPage(e envelope) envelope {
	if p.whole.nextPage == "" {
		return e
	}
	v := p.view
	v.fields.name = p.whole.fields.name // the call is one of the operation's own tool
	arguments := rawjson.QuoteLargeIntegers(v.withFields(rawjson.ParseObject(p.whole.nextPage)).String())
	switch {
	case len(arguments) > p.MaxBytes/2:
		return e.withNote("The API has a further page, but its arguments are too long to show.")
	case v.throughMore:
		return e.withNote("For the API's next page, call " + p.whole.operation.Name + " with " + arguments + ".")
	}
	e.next = arguments
	return e
}

// fit returns the envelope with as much of its data as the limit allows.
func (p *presentation) fit(e envelope) string {
	if p.whole.operation != nil && len(e.members.String()) > p.MaxBytes/4 {
		e.members = nil
		e = e.withNote("The headers are too long to show.")
	}
	if e.data == "" {
		if text := p.withNextPage(e).String(); len(text) <= p.MaxBytes {
			return text
		}
		return p.withoutData(e)
	}

	// The note and next depend on the cut, so the room for data is found by trial.
	wrapping := usualWrapping + len(e.members.String()) + len(p.whole.arguments.String()) + len(p.whole.mark)
	room := p.MaxBytes - min(wrapping, p.MaxBytes/4)
	for slack := 0; room > 0; slack = 2*slack + 8 {
		text := p.withPart(e, p.chosen.series().Part(p.skipped, room)).String()
		if len(text) <= p.MaxBytes {
			return text
		}
		room -= len(text) - p.MaxBytes + slack
	}
	return p.withoutData(e)
}

// withoutData is the last resort, for when a limit is too small for even the shortest part.
func (p *presentation) withoutData(e envelope) string {
	bare := envelope{status: e.status, members: e.members.Without("headers").Without("log").Without("changes")}
	note := "The reply does not fit this server's limit on results."
	if e.data != "" {
		bare.held = p.position(p.skipped)
		note += " Pass held and " + tool.Fields + " to " + p.MoreTool + "."
	}
	if p.whole.changed {
		note = doNotRepeat + " " + note
	}
	return bare.withNote(wording.Clip(note+" "+strings.Join(e.notes, " "), p.MaxBytes/3)).String()
}

// position holds the reply, and returns the text that stands for a point in it.
func (p *presentation) position(index int) string {
	if p.handle == "" {
		p.handle = p.Held.Put(p.view.owner.Identity(), p.whole, p.whole.size())
	}
	return positionAt(p.handle, p.chosen.series(), index).String()
}

// withPart puts a part in place of the data, and says what is missing and how to get it.
func (p *presentation) withPart(e envelope, part cut.Part) envelope {
	e.data = part.Data
	end := p.skipped + part.Shown
	hasRest := end < p.chosen.series().Length
	if hasRest || part.Shortened != nil {
		e.held = p.position(min(end, p.chosen.series().Length))
	}
	e = e.withNote(p.describeRange(part))
	e = e.withNote(p.describeShortened(part))
	if p.whole.changed && !p.view.throughMore {
		e = e.withNote(doNotRepeat)
	}
	if !hasRest {
		return p.withNextPage(e)
	}
	return p.withRest(e).withNote(p.advice())
}

func (p *presentation) describeRange(part cut.Part) string {
	series := p.chosen.series()
	where := ""
	if series.Path != nil {
		where = " in " + wording.Shorten(p.chosen.WholePath(series.Path), 80)
	}
	if part.Shown == 0 {
		return fmt.Sprintf("There are only %d %s%s.", series.Length, series.Unit(), where)
	}
	return fmt.Sprintf("Showing %s %d to %d of %d%s.", series.Unit(), p.skipped+1, p.skipped+part.Shown, series.Length, where)
}

func (p *presentation) describeShortened(part cut.Part) string {
	if part.Shortened == nil {
		return ""
	}
	paths := make([]string, len(part.Shortened))
	for i, path := range part.Shortened {
		paths[i] = p.chosen.WholePath(path)
	}
	return "Also cut short: " + wording.Shorten(strings.Join(paths, ", "), p.MaxBytes/10) + ". " +
		"Read such a path alone: pass held and " + tool.Fields + " to " + p.MoreTool + "."
}

// withRest says how to get what follows e.held.
func (p *presentation) withRest(e envelope) envelope {
	var next rawjson.Object
	switch v := p.view; {
	case v.throughMore:
		v.fields.name = tool.Fields
		next = v.withFields(rawjson.Object{rawjson.TextMember("held", e.held)})
	case v.skipName != "":
		skip := paging.Skip{Position: e.held, Mark: p.whole.mark}
		next = v.withFields(p.whole.arguments).With(v.skipName, skip.JSON())
	}
	arguments := rawjson.QuoteLargeIntegers(next.String())
	if next == nil || len(arguments) > p.MaxBytes/4 {
		return e.withNote("For the rest, pass held to " + p.MoreTool + ".")
	}
	e.next = arguments
	return e.withNote("For the rest, call again with next.")
}

// advice names the cheaper ways, once, on the first part of a reply.
func (p *presentation) advice() string {
	if p.skipped > 0 || p.MaxBytes < roomForAdvice || p.whole.operation == nil {
		return ""
	}
	var ways []string
	if p.view.fields.name != "" && !p.chosen.series().IsText() {
		ways = append(ways, "name only the paths that you need in "+p.view.fields.name)
	}
	if p.HasScripts {
		ways = append(ways, "run a script, in which await held(value) gives all of it")
	}
	if p.Saves && p.whole.isRead() {
		ways = append(ways, "pass "+tool.SaveArgument(p.whole.operation)+" with a file's name")
	}
	if ways == nil {
		return ""
	}
	return "To read less, " + strings.Join(ways, ", or ") + "."
}
