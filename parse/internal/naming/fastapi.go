package naming

import (
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
)

// functionName returns the name of the handler if FastAPI made the id, and else "". FastAPI joins that name, the path
// with an underscore for each mark, and the method: read_task at GET /tasks/{id} is read_task_tasks__id__get.
func (r Request) functionName() string {
	rest, hasMethod := strings.CutSuffix(r.ID, "_"+strings.ToLower(r.Method))
	if !hasMethod {
		return ""
	}
	path := strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return '_'
	}, r.Path)
	if name, hasPath := strings.CutSuffix(rest, path); hasPath {
		return name
	}
	return ""
}

// functionWords returns the words of FastAPI's handler, unless that is one word, such as "create", and the path says more.
func (r Request) functionWords(prefix string) []string {
	words := withoutPrefix(prefix, Words(r.functionName()))
	if len(words) == 1 && !slices.Contains(Words(r.Path), words[0]) {
		return nil
	}
	return words
}

// functionAndPathWords returns the words of FastAPI's handler, and then the other fixed words of the path.
func (r Request) functionAndPathWords(prefix string) []string {
	words := withoutPrefix(prefix, Words(r.functionName()))
	for _, word := range Words(pathtemplate.Fill(r.Path, nil, func(string) string { return "/" })) {
		if !hasInAnyNumber(words, word) && word != "api" {
			words = append(words, word)
		}
	}
	return words
}
