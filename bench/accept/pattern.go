package main

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// matching returns a text of a given length that matches pattern: the preferred one, if it does.
// If it finds none, it returns a miss for the server to refuse.
func matching(pattern, preferred string, least, most int) string {
	compiled, err := regexp.Compile(pattern)
	if err != nil || preferred != "" && compiled.MatchString(preferred) {
		return preferred
	}
	tree, _ := syntax.Parse(pattern, syntax.Perl) // it has just compiled
	for repeats := 1; repeats <= least+1; repeats++ {
		text := spell(tree, repeats)
		if length := utf8.RuneCountInString(text); least <= length && length <= most {
			return text
		}
	}
	return spell(tree, 0)
}

// spell takes each first alternative, and repeats what it may that many times.
func spell(node *syntax.Regexp, repeats int) string {
	switch node.Op {
	case syntax.OpLiteral:
		return string(node.Rune)
	case syntax.OpCharClass:
		return string(plainest(node.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCapture, syntax.OpAlternate:
		return spell(node.Sub[0], repeats)
	case syntax.OpStar:
		return strings.Repeat(spell(node.Sub[0], repeats), repeats)
	case syntax.OpPlus:
		return strings.Repeat(spell(node.Sub[0], repeats), max(repeats, 1))
	case syntax.OpRepeat:
		times := max(repeats, node.Min)
		if node.Max >= 0 {
			times = min(times, node.Max)
		}
		return strings.Repeat(spell(node.Sub[0], repeats), times)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range node.Sub {
			text.WriteString(spell(part, repeats))
		}
		return text.String()
	}
	return ""
}

// plainest picks from a class, given as pairs of bounds.
func plainest(bounds []rune) rune {
	for _, r := range "a1A" {
		for i := 0; i < len(bounds); i += 2 {
			if bounds[i] <= r && r <= bounds[i+1] {
				return r
			}
		}
	}
	if len(bounds) == 0 {
		return utf8.RuneError
	}
	return bounds[0]
}
