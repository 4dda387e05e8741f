// Package pathtemplate splits path templates such as /pets/{id}.json. It is the only code that looks for their braces.
package pathtemplate

import (
	"slices"
	"strings"
)

// Variable is a part of a template that stands in braces.
type Variable struct {
	// Text is all that is between the braces.
	Text string
	// Name is Text without its pattern and its marks: "id" for {id:[0-9]+}, and "path" for {+path}.
	Name string
	// Wide says that a value may span segments, as in {path+}, {+path}, {path*} and {name=shelves/*}.
	Wide bool
}

// Segment is what stands between two slashes of a template. A slash in braces does not end a segment.
type Segment struct {
	// Text is the segment as it is written.
	Text string
	// HasVariable says that the segment is not all literal.
	HasVariable bool
	// Prefix is the text before the first variable, and Suffix the text after the last.
	// In a segment with no variable, both are the whole of Text.
	Prefix, Suffix string
}

// cut splits a template around its first variable. A pattern may hold braces of its own, as in {id:[0-9]{2}}.
// A variable that is never closed runs to the end.
func cut(template string) (literal, variable, rest string, found bool) {
	literal, rest, found = strings.Cut(template, "{")
	depth := 1
	for i := range len(rest) {
		switch rest[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return literal, rest[:i], rest[i+1:], true
		}
	}
	return literal, rest, "", found
}

// ParseVariable reads the text between a variable's braces.
func ParseVariable(text string) Variable {
	marked, pattern, _ := strings.Cut(text, "=")
	marked, _, _ = strings.Cut(marked, ":")
	name := strings.TrimSuffix(strings.Trim(marked, "+*"), "...")
	widePattern := strings.Contains(pattern, "/") || pattern == "**"
	return Variable{Text: text, Name: name, Wide: name != marked || widePattern}
}

// Variables returns the variables of a template in order, each once.
func Variables(template string) []Variable {
	var variables []Variable
	for {
		_, text, rest, found := cut(template)
		if !found {
			return variables
		}
		if variable := ParseVariable(text); !slices.Contains(variables, variable) {
			variables = append(variables, variable)
		}
		template = rest
	}
}

// Fill returns a template with each variable, braces included, replaced by what value returns for the text between
// its braces. The text between the variables goes through escape, unless that is nil.
func Fill(template string, escape, value func(text string) string) string {
	var filled strings.Builder
	for template != "" {
		literal, text, rest, found := cut(template)
		if escape != nil {
			literal = escape(literal)
		}
		filled.WriteString(literal)
		if found {
			filled.WriteString(value(text))
		}
		template = rest
	}
	return filled.String()
}

// Segments splits a template at its slashes. A template that starts with a slash starts with an empty segment.
func Segments(template string) []Segment {
	segments := make([]Segment, 0, strings.Count(template, "/")+1)
	for more := true; more; {
		segment := firstSegment(template)
		segments = append(segments, segment)
		template, more = strings.CutPrefix(template[len(segment.Text):], "/")
	}
	return segments
}

func firstSegment(template string) Segment {
	var segment Segment
	for rest := template; ; {
		end := strings.IndexAny(rest, "/{")
		if end < 0 {
			end = len(rest)
		}
		segment.Suffix = rest[:end]
		if !segment.HasVariable {
			segment.Prefix = segment.Suffix
		}
		rest = rest[end:]
		if !strings.HasPrefix(rest, "{") {
			segment.Text = template[:len(template)-len(rest)]
			return segment
		}
		segment.HasVariable = true
		_, _, rest, _ = cut(rest)
	}
}
