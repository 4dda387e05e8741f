// Package arguments checks a call's arguments against its tool, repairs what
// has one meaning, and names the faults that are left.
//
// For a given tool, time and memory grow in step with the size of the arguments.
package arguments

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Checker checks the calls of one operation. It is safe for concurrent use.
type Checker struct {
	// Strict refuses a call that waives the check. It must not change once the Checker is in use.
	Strict bool

	op        *catalog.Operation
	root      *schema.Schema
	accepted  []accepted
	positions map[string]int // in accepted, by name
	mediaType int            // the position of the argument that picks the media type
	steps     int            // the position of the argument that can take a JSON Patch
	unchecked int            // the position of the argument that waives the check
	stepsRule lazyRule
}

// accepted is an argument that a call may give, whether or not the tool lists it.
type accepted struct {
	*catalog.Argument
	rule lazyRule
}

// NewChecker returns the Checker of op. decoder is that of op's catalog.
func NewChecker(op *catalog.Operation, decoder *schema.Decoder) *Checker {
	c := &Checker{op: op, root: &schema.Schema{Type: schema.Object}, positions: map[string]int{}}
	rules := &ruleCache{}
	for _, argument := range tool.Arguments(op) {
		s := decoder.Decode(argument.Schema)
		c.root.Properties = append(c.root.Properties, schema.Property{Name: argument.Name, Schema: s})
		c.accept(argument, rules.lazy(s))
	}
	c.steps = c.accept(&catalog.Argument{Name: tool.StepsArgument(op), In: catalog.WholeBody}, noRule)
	c.accept(&catalog.Argument{Name: tool.SaveArgument(op)}, rules.lazy(&schema.Schema{Type: schema.String}))
	c.unchecked = c.accept(&catalog.Argument{Name: tool.UncheckedArgument(op)}, rules.lazy(&schema.Schema{Type: schema.Boolean}))
	c.stepsRule = rules.lazy(decoder.Decode(tool.StepsSchema))
	c.mediaType = c.accept(&catalog.Argument{Name: tool.MediaTypeArgument(op)}, noRule)
	// It takes more than the values that the tool may list.
	c.accepted[c.mediaType].rule = rules.lazy(&schema.Schema{Type: schema.String})
	if op.Script != nil {
		c.acceptOnlyListed()
	}
	return c
}

// accept adds an argument unless one has its name, and returns the position of that name.
func (c *Checker) accept(argument *catalog.Argument, rule lazyRule) int {
	if position, known := c.positions[argument.Name]; known {
		return position
	}
	c.positions[argument.Name] = len(c.accepted)
	// An annotation that the document declares is one argument under both of its names.
	if _, isAnnotation := c.op.Body.Annotated(argument.Key); isAnnotation && argument.In == catalog.Field {
		c.positions[argument.Key] = len(c.accepted)
	}
	c.accepted = append(c.accepted, accepted{argument, rule})
	return len(c.accepted) - 1
}

// Schema returns the whole schema of the listed arguments, with nothing pruned. The caller must not change it.
func (c *Checker) Schema() *schema.Schema { return c.root }

// Checked is a call's arguments, repaired.
type Checked struct {
	Values rawjson.Object // as compact JSON, in the tool's order
	Notes  []string       // what the model should know of the repairs
}

// Check reads the JSON text of a call's arguments, as a host gives it. Its error names the first faults and counts
// the rest. If ctx ends first, the error is its cause.
//
// A string that holds the JSON of the wanted type is read as that value, and a null that the API does not take is left
// out. Where the request would be the same, an integer is taken for a string and one value for a list. An integer that
// the host seems to have rounded is a fault.
func (c *Checker) Check(ctx context.Context, text string) (Checked, error) {
	return c.checkAndAdvise(walker{ctx: ctx}, text)
}

// CheckExact is like Check, for text that no host has parsed, such as Go code's or the server's own.
// It takes every integer as exact.
func (c *Checker) CheckExact(ctx context.Context, text string) (Checked, error) {
	return c.checkAndAdvise(walker{ctx: ctx, exact: true}, text)
}

func (c *Checker) check(w *walker, text string) (Checked, error) {
	values, annotations, err := c.collect(w, text)
	if err != nil {
		return Checked{}, err
	}
	c.readWaiver(w, values)
	body := c.readBodyKind(w, values)

	checked := Checked{Values: make(rawjson.Object, 0, len(values))}
	for i, argument := range c.accepted {
		if !values[i].Exists() {
			continue
		}
		rule := argument.rule
		if i == c.steps && body.steps {
			rule = c.stepsRule
		}
		w.mergePatch = body.mergePatch && argument.InBody()
		w.unchecked = w.waived && c.mayWaive(argument, values[i])
		if value := w.argument(accepted{argument.Argument, rule}, values[i]); value != "" {
			checked.Values = append(checked.Values, rawjson.Member{Key: argument.Name, Value: value})
		} else if isNull(ruleSet{rule()}, values[i]) {
			values[i] = gjson.Result{}
		}
	}
	checked.Values = append(checked.Values, annotations...)
	c.requireArguments(w, values, body)

	switch {
	case w.err != nil:
		return Checked{}, w.err
	case w.faults.kept != nil:
		return Checked{}, errors.New("correct these arguments and call again:\n- " + w.faults.join("\n- ", "\n- "))
	case w.dropped.kept != nil:
		checked.Notes = []string{"Not sent, as the API takes no null there: " + w.dropped.join(", ", " ") + "." + c.nullAdvice()}
	}
	return checked, nil
}

// collect returns the value given for each accepted argument, and the checked annotations. It reports any other name.
func (c *Checker) collect(w *walker, text string) (values []gjson.Result, annotations rawjson.Object, err error) {
	given := gjson.Parse(cmp.Or(text, "null"))
	if inner, ok := readBack(given); ok {
		given = inner
		w.exact = true
	}
	if given.Type == gjson.Null {
		given = gjson.Parse("{}")
	}
	if !given.IsObject() {
		return nil, nil, errors.New("the arguments must be a JSON object")
	}
	values = make([]gjson.Result, len(c.accepted))
	for key, value := range given.All() {
		if w.spend(key); w.err != nil {
			return nil, nil, w.err
		}
		if i, found := c.positions[key.Str]; found {
			values[i] = value
		} else if c.takesAnnotation(key.Str) {
			annotations = w.annotation(annotations, key.Str, value)
		} else {
			c.unknown(w, key.Str)
		}
	}
	return values, annotations, nil
}

func (c *Checker) unknown(w *walker, name string) {
	w.enter(pathStep{key: name})
	w.unknown(c.root)
	w.leave()
}

// argument returns the repaired value of one argument. It is "" for a null that is left out, and may be for a fault.
func (w *walker) argument(a accepted, value gjson.Result) string {
	w.enter(pathStep{key: a.Name})
	defer w.leave()
	rules := ruleSet{a.rule()}
	if value.Type == gjson.Null || !w.unchecked && isNull(rules, value) {
		removesField := w.mergePatch && a.In == catalog.Field
		switch {
		case removesField, a.InBody() && (w.unchecked || rules.admitNull()):
			return "null"
		case a.InBody():
			w.dropNull()
		}
		return ""
	}
	w.out = w.out[:0]
	w.unions.choices = nil // they are known by position, which a retyped value shares with others
	switch {
	case w.unchecked:
		w.out = slices.Grow(w.out, len(value.Raw))
		w.asGiven(a.rule().Schema, value)
	case a.isPlainText():
		w.value(rules, w.retyped(a.rule(), value))
	default:
		w.value(rules, value)
	}
	if w.faults.kept != nil {
		return ""
	}
	return string(w.out)
}

// requireArguments reports the arguments that the call needs and lacks.
func (c *Checker) requireArguments(w *walker, values []gjson.Result, body bodyKind) {
	given := func(i int) bool { return values[i].Exists() }
	bodyUsed := false
	for i, argument := range c.accepted {
		bodyUsed = bodyUsed || argument.In == catalog.Field && given(i)
	}
	for i, argument := range c.accepted {
		needed := c.op.Needs(argument.Argument) || argument.Required && bodyUsed
		inPatch := (body.steps || body.mergePatch) && argument.In == catalog.Field
		waived := w.waived && c.mayLeaveOut(argument)
		if needed && !given(i) && !inPatch && !waived {
			w.missing(argument.Name, argument.rule().Schema)
		}
	}
}
