package parse

import (
	"errors"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/problem"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// Position is a place in a document, an overlay or a file that either refers to.
type Position struct {
	// File is a path or a URL.
	File string
	// Line and Column count from 1. Both are 0 where only the file is known.
	Line, Column int
}

// String returns "file:line:column", or only the file if the line is not known.
func (p Position) String() string { return tree.Position(p).String() }

// Problem is a fault in a document.
type Problem struct {
	Position Position
	// Message says what is wrong, and for a warning what was done about it. It may quote the document.
	Message string
	// Fatal says that the problem fails the run. The others are warnings.
	Fatal bool
}

// String returns one line that is safe to print to a terminal: "file:line:column: warning: message".
func (p Problem) String() string {
	return problem.Problem{Position: tree.Position(p.Position), Message: p.Message, Fatal: p.Fatal}.String()
}

// Error is what [Parse] returns for a document that it read and cannot use. Find it with errors.As.
type Error struct {
	// Problems are all that were found, warnings included, in file order.
	// There are none if the document is sound but has no operation to offer.
	Problems []Problem

	text string
}

// Error returns why the run failed, with each problem and its position.
func (e *Error) Error() string { return e.text }

// publicError turns an error that has positions into an *Error, and returns any other as it is.
func publicError(err error) error {
	var failure *problem.Failure
	if errors.As(err, &failure) {
		return &Error{Problems: publicProblems(failure.Problems), text: err.Error()}
	}
	var located *tree.Error
	if errors.As(err, &located) {
		only := Problem{Position: Position(located.Position), Message: located.Message, Fatal: true}
		return &Error{Problems: []Problem{only}, text: err.Error()}
	}
	return err
}

func publicProblems(internal []problem.Problem) []Problem {
	var problems []Problem
	for _, p := range internal {
		problems = append(problems, Problem{Position: Position(p.Position), Message: p.Message, Fatal: p.Fatal})
	}
	return problems
}
