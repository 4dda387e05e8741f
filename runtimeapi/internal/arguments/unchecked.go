package arguments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// checkAndAdvise checks a call with a walker like fresh. Its error says how to waive the check, if the call would then pass.
func (c *Checker) checkAndAdvise(fresh walker, text string) (Checked, error) {
	first := fresh
	checked, err := c.check(&first, text)
	if err == nil || c.Strict || first.waived {
		return checked, err
	}
	fresh.waived = true
	if _, stillWrong := c.check(&fresh, text); stillWrong != nil {
		return Checked{}, err
	}
	return Checked{}, fmt.Errorf("%w\nOnly if you know that the API's document is wrong, add %s: true to send them as they are",
		err, c.accepted[c.unchecked].Name)
}

// nullAdvice returns the sentence that follows the list of nulls that were left out, or "".
func (c *Checker) nullAdvice() string {
	if c.Strict {
		return ""
	}
	return " If it does, add " + c.accepted[c.unchecked].Name + ": true."
}

// readWaiver finds whether the call waives the check. The argument stays among the values,
// so that a person who is asked sees it, and the call for the next page has it too.
func (c *Checker) readWaiver(w *walker, values []gjson.Result) {
	if given, _ := readBack(values[c.unchecked]); given.Type != gjson.True {
		return
	}
	if !c.Strict {
		w.waived = true
		return
	}
	w.enter(pathStep{key: c.accepted[c.unchecked].Name})
	w.fail(wrongValue, func() string { return "is turned off on this server; leave it out" })
	w.leave()
}

// mayWaive reports whether a value can go unchecked, and still change nothing of the request but its own argument.
func (c *Checker) mayWaive(a accepted, value gjson.Result) bool {
	if a.Members != nil && !value.IsObject() {
		return false // only in an object can the server find the members that it fixes or hides
	}
	switch a.In {
	case "": // the server's own
		return false
	case catalog.Path:
		return value.Type != gjson.JSON && !a.Encoding.Slashes && !restrictsText(a.rule().Schema)
	case catalog.Field:
		return !value.IsObject() || !c.spreadsMembers(a.WireName())
	case catalog.WholeBody:
		// Only an object can be given the fixed fields.
		fixesField := func(other catalog.Argument) bool { return other.In == catalog.Field && other.Fixed != "" }
		isSteps := c.steps >= len(c.root.Properties)
		return !isSteps && (value.IsObject() || !slices.ContainsFunc(c.op.Arguments, fixesField))
	case catalog.QueryString:
		return false
	}
	// The members of an object may become parameters of their own.
	keepsOwnName := a.Encoding.MediaType != "" || a.Encoding.Style == catalog.DeepObject
	return !value.IsObject() || keepsOwnName
}

// mayLeaveOut reports whether a request can be built without a required argument. In place of a JSON body, {} is sent.
func (c *Checker) mayLeaveOut(a accepted) bool {
	if a.In == catalog.WholeBody {
		return c.op.Body != nil && c.op.Body.Format == catalog.JSON
	}
	return a.In != catalog.Path
}

// restrictsText reports whether s lists or matches its values. In a path, that says which operation the URL is.
func restrictsText(s *schema.Schema) bool {
	return slices.ContainsFunc(s.Alternatives(), func(a *schema.Schema) bool { return a.Enum != nil || a.Pattern != "" })
}

// spreadsMembers reports whether some form would write the members of a field's object as fields of their own.
func (c *Checker) spreadsMembers(field string) bool {
	spreads := func(body catalog.Body) bool { return body.Part(field).Encoding.SpreadsMembers() }
	return spreads(*c.op.Body) || slices.ContainsFunc(c.op.Body.Alternatives, spreads)
}

// asGiven copies a value, whose argument has the schema root, with no check against it.
// What guards against a host stays: a rounded integer is a fault, and a large one is read back from its string.
func (w *walker) asGiven(root *schema.Schema, value gjson.Result) {
	w.spend(value)
	switch {
	case w.stopped():
	case len(w.path) > maxDepth:
		w.tooDeep()
	case value.IsObject():
		w.objectAsGiven(root, value)
	case value.IsArray():
		w.out = append(w.out, '[')
		for index, item := range value.All() {
			w.enter(pathStep{index: int(index.Num), isItem: true})
			w.out = rawjson.AppendComma(w.out)
			w.asGiven(root, item)
			w.leave()
		}
		w.out = append(w.out, ']')
	case isLargeInteger(value.Str) && wantsInteger(root, w.path[1:]):
		w.out = append(w.out, value.Str...)
	default:
		w.content(nil, value)
	}
}

func (w *walker) objectAsGiven(root *schema.Schema, value gjson.Result) {
	w.out = append(w.out, '{')
	present := map[string]bool{}
	for key, member := range value.All() {
		w.enter(pathStep{key: key.Str})
		if present[key.Str] {
			w.givenTwice()
		}
		present[key.Str] = true
		w.out = rawjson.AppendKey(w.out, key.Str)
		w.asGiven(root, member)
		w.leave()
	}
	w.out = append(w.out, '}')
}

func isLargeInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return len(digits) >= digitsOfDouble && digits[0] != '0' && rawjson.IsDigits(digits)
}

// wantsInteger reports whether the schema at a path below s takes an integer and no string.
func wantsInteger(s *schema.Schema, path []pathStep) bool {
	for _, step := range path {
		if !step.isItem {
			s = cmp.Or(s.Member(step.key), s.Resolved().Additional)
		} else if items := s.Resolved().Items; items != nil {
			s = items
		}
	}
	types := s.Types()
	takesNumber := slices.Contains(types, schema.Integer) || slices.Contains(types, schema.Number)
	return takesNumber && !slices.Contains(types, schema.String)
}
