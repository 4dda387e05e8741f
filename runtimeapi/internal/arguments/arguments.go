// Package arguments checks a call's arguments against its tool, repairs what
// has one meaning, and names every fault that is left.
package arguments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const mostFaultsShown = 25

// Checker checks the calls of one operation. It is safe for concurrent use.
type Checker struct {
	op       *catalog.Operation
	offered  []*catalog.Argument
	root     *schema.Schema
	patterns sync.Map // pattern to *regexp.Regexp
}

// NewChecker returns the Checker of op.
func NewChecker(op *catalog.Operation, decoder *schema.Decoder) *Checker {
	c := &Checker{op: op, offered: tool.Arguments(op), root: &schema.Schema{Type: schema.Object}}
	for _, argument := range c.offered {
		c.root.Properties = append(c.root.Properties, schema.Property{Name: argument.Name, Schema: decoder.Decode(argument.Schema)})
	}
	return c
}

// Schema returns the whole schema of the arguments, with nothing pruned.
func (c *Checker) Schema() *schema.Schema { return c.root }

// Checked is a call's arguments, repaired.
type Checked struct {
	Values rawjson.Object // in the tool's order
	Notes  []string       // what the model should know of the repairs
}

// Check reads the JSON text of a call's arguments. Its error names every fault.
func (c *Checker) Check(ctx context.Context, text string) (Checked, error) {
	if ctx.Err() != nil {
		return Checked{}, context.Cause(ctx)
	}
	given := gjson.Parse(cmp.Or(text, "null"))
	if inner, ok := readBack(given); ok {
		given = inner
	}
	if given.Type == gjson.Null {
		given = gjson.Parse("{}")
	}
	if !given.IsObject() {
		return Checked{}, errors.New("the arguments must be a JSON object")
	}

	w := walker{patterns: &c.patterns, repair: true, trials: baseTrials + len(text)}
	values := make([]gjson.Result, len(c.offered))
	for key, value := range given.All() {
		if i := slices.IndexFunc(c.offered, func(a *catalog.Argument) bool { return a.Name == key.Str }); i >= 0 {
			values[i] = value
		} else {
			w.unknown(key.Str, c.root)
		}
	}

	checked := Checked{Values: make(rawjson.Object, 0, len(values))}
	bodyUsed := false
	for i, argument := range c.offered {
		if values[i].Exists() && c.absent(&w, i, values[i]) {
			values[i] = gjson.Result{}
		}
		if values[i].Exists() {
			w.path, w.out = append(w.path[:0], argument.Name), w.out[:0]
			w.value(c.root.Properties[i].Schema, values[i])
			checked.Values = append(checked.Values, rawjson.Member{Key: argument.Name, Value: string(w.out)})
			bodyUsed = bodyUsed || argument.In == catalog.Field
		}
	}
	w.path = w.path[:0]
	for i, argument := range c.offered {
		if !values[i].Exists() && (c.op.Needs(argument) || argument.Required && bodyUsed) {
			w.missing(argument.Name, c.root.Properties[i].Schema)
		}
	}
	if w.faults != nil {
		return Checked{}, w.error()
	}
	if w.nulls != nil {
		checked.Notes = []string{"Not sent, as the API takes no null there: " + listed(w.nulls) + "."}
	}
	return checked, nil
}

// absent reports whether a value is a null that cannot be sent.
func (c *Checker) absent(w *walker, i int, value gjson.Result) bool {
	argument, s := c.offered[i], c.root.Properties[i].Schema
	if !isNull(s, value) {
		return false
	}
	inBody := argument.In == catalog.Field || argument.In == catalog.WholeBody
	if inBody && s.AdmitsNull() {
		return false
	}
	if inBody {
		w.nulls = append(w.nulls, argument.Name)
	}
	return true
}

func (w *walker) error() error {
	var text strings.Builder
	text.WriteString("correct these arguments and call again:")
	for _, fault := range w.faults[:min(len(w.faults), mostFaultsShown)] {
		text.WriteString("\n- " + fault.path + ": " + fault.explain())
	}
	if more := len(w.faults) - mostFaultsShown; more > 0 {
		fmt.Fprintf(&text, "\n- and %d more", more)
	}
	return errors.New(text.String())
}
