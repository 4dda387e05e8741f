package problem_test

import (
	"errors"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/problem"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

func at(file string, line, column int, message string) error {
	return &tree.Error{Position: tree.Position{File: file, Line: line, Column: column}, Message: message}
}

func TestList(t *testing.T) {
	fault := at("a", 1, 2, "bad")
	for _, c := range []struct {
		name string
		add  func(*problem.List)
		want string
	}{
		{"file order", func(l *problem.List) {
			l.Fail(at("b", 1, 1, "a"))
			l.Fail(at("a", 10, 1, "b"))
			l.Fail(at("a", 9, 2, "d"))
			l.Fail(at("a", 9, 2, "c"))
			l.Fail(at("a", 9, 1, "e"))
		}, "a:9:1: error: e\na:9:2: error: c\na:9:2: error: d\na:10:1: error: b\nb:1:1: error: a"},
		{"each once", func(l *problem.List) {
			l.Warn(fault, "it is ignored")
			l.Warn(fault, "it is ignored")
		}, "a:1:2: warning: bad; it is ignored"},
		{"a warning that follows from an error", func(l *problem.List) {
			l.Warn(fault, "it is ignored")
			l.Fail(fault)
		}, "a:1:2: error: bad"},
		{"a warning that follows from a warning", func(l *problem.List) {
			l.Warn(fault, "it is ignored")
			l.Warn(fault, "")
		}, "a:1:2: warning: bad\na:1:2: warning: bad; it is ignored"},
		{"a whole file", func(l *problem.List) { l.Fail(at("a", 0, 0, "bad")) }, "a: error: bad"},
		{"no position", func(l *problem.List) { l.Fail(errors.New("bad")) }, ": error: bad"},
		{"control characters", func(l *problem.List) { l.Fail(at("a", 1, 1, "b\nc\x1b[2J")) }, "a:1:1: error: b c [2J"},
	} {
		var list problem.List
		c.add(&list)
		failure := problem.Failure{Reason: "it failed:", Problems: list.Sorted()}
		want := "it failed:\n" + c.want
		if got := failure.Error(); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, want)
		}
	}
}
