// Package problem gathers what is wrong with a document, so that one run can report all of it.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// Problem is a fault at a position.
type Problem struct {
	Position tree.Position
	Message  string
	// Fatal problems fail the run. The others are warnings.
	Fatal bool
}

// String returns one line, "file:line:column: severity: message", with no control characters.
func (p Problem) String() string {
	severity := "warning"
	if p.Fatal {
		severity = "error"
	}
	// Messages quote the document, which must not be able to drive a terminal.
	return strings.Map(func(r rune) rune {
		if r == '\n' || wording.Invisible(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%s: %s: %s", p.Position, severity, p.Message))
}

// List gathers problems. The zero value is empty. It is safe for concurrent use.
type List struct {
	mu       sync.Mutex
	problems []Problem
}

// Warn adds a warning, at err's position if it is a *tree.Error. consequence, if any, follows err's own message.
func (l *List) Warn(err error, consequence string) { l.add(err, consequence, false) }

// Fail adds a problem that fails the run, at err's position if it is a *tree.Error.
func (l *List) Fail(err error) { l.add(err, "", true) }

func (l *List) add(err error, consequence string, fatal bool) {
	located := &tree.Error{Message: err.Error()}
	errors.As(err, &located)
	message := located.Message
	if consequence != "" {
		message += "; " + consequence
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.problems = append(l.problems, Problem{Position: located.Position, Message: message, Fatal: fatal})
}

// Sorted returns the problems in file order, each once. A warning that only follows from a fatal problem is left out.
func (l *List) Sorted() []Problem {
	l.mu.Lock()
	defer l.mu.Unlock()
	slices.SortFunc(l.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line),
			cmp.Compare(a.Position.Column, b.Position.Column), cmp.Compare(a.Message, b.Message))
	})
	var kept []Problem
	for _, p := range l.problems {
		if len(kept) == 0 || !p.repeats(kept[len(kept)-1]) {
			kept = append(kept, p)
		}
	}
	return kept
}

// repeats reports whether p is earlier again, or only adds a consequence to a fatal problem.
func (p Problem) repeats(earlier Problem) bool {
	return p == earlier || earlier.Fatal && strings.HasPrefix(p.Message, earlier.Message+"; ")
}

// Failure is the error of a run that failed, with all of its problems.
type Failure struct {
	// Reason is the first line, such as "api.yaml has errors:".
	Reason   string
	Problems []Problem
}

// Error returns the reason, and then a line for each problem.
func (f *Failure) Error() string {
	lines := []string{f.Reason}
	for _, p := range f.Problems {
		lines = append(lines, p.String())
	}
	return strings.Join(lines, "\n")
}
