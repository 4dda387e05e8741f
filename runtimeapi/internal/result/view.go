package result

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/cut"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
)

// view is how one call asks to see a Whole.
type view struct {
	owner     Owner
	recipient Recipient
	layout    *Layout
	fields    fieldChoice
	from      position
	// skipName is the argument that continues a cut through the operation's own tool, or "" if it has none.
	skipName string
	// isHeld says that the Whole is held under from.handle, and was not just fetched.
	isHeld      bool
	throughMore bool
}

func (s *Shaper) viewOf(call Call) (view, error) {
	op := call.Operation
	v := view{owner: call.Owner, recipient: call.Recipient, layout: call.Layout, skipName: tool.SkipArgument(op)}
	v.fields = fieldChoice{name: tool.FieldsArgument(op), paths: op.Fields}
	if given := call.Values.Get(v.fields.name); given != "" {
		v.fields.paths = rawjson.ParseStrings(given)
		v.fields.given = true
	}
	var err error
	v.from, err = parseSkip(call.Values.Get(v.skipName))
	return v, err
}

// skip returns the number of elements of the series that come before the view.
func (v *view) skip(series *cut.Series) (int, error) {
	switch {
	case !v.from.checked:
		return v.from.index, nil
	case v.isHeld && v.from.series != seriesID(series):
		return 0, nil // other fields were chosen, and the position is not one in them
	case v.isHeld:
		return v.from.index, nil
	case series.Length < v.from.index || series.Checksum(v.from.index) != v.from.checksum:
		return 0, v.changedError()
	}
	return v.from.index, nil
}

func (v *view) changedError() error {
	return fmt.Errorf(
		"the reply was no longer held and was fetched again, but the part already shown has changed. Start again without %s", v.skipName)
}

// withFields adds the model's own choice of fields to the arguments of a further call.
func (v *view) withFields(arguments rawjson.Object) rawjson.Object {
	if !v.fields.given || v.fields.name == "" {
		return arguments
	}
	return arguments.With(v.fields.name, rawjson.Strings(v.fields.paths))
}

// parseSkip reads the position in the JSON value of _skip: none, a count, or one from an earlier result.
func parseSkip(value string) (position, error) {
	const mostSkipped = 1 << 30
	text := paging.SplitSkip(value).Position
	if text == "" {
		return position{}, nil
	}
	if given := gjson.Parse(value); given.Type == gjson.Number || rawjson.IsDigits(text) {
		return position{index: int(max(0, min(gjson.Parse(text).Float(), mostSkipped)))}, nil
	}
	return parsePosition(text)
}
