// Package naming chooses the names of tools, toolsets and arguments.
package naming

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// Words splits text into lower-case ASCII words. Accents are dropped, and so are other scripts.
func Words(text string) []string {
	return wording.Words(strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII && r != '\'':
			return r
		case r == '\'', r == '’', unicode.Is(unicode.Mn, r):
			return -1
		}
		return ' '
	}, norm.NFD.String(text)))
}

// Snake returns text in ASCII snake case, which may be empty.
func Snake(text string) string { return strings.Join(Words(text), "_") }

func isVersion(word string) bool {
	rest := strings.TrimPrefix(word, "v")
	return rest == "" || rest[0] >= '0' && rest[0] <= '9'
}

// Toolset returns the name of an operation's toolset: from its tag, else its first meaningful path segment.
func Toolset(tag, path string) string {
	const longest = 64
	if name := Snake(tag); name != "" {
		return wording.Clip(name, longest)
	}
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	// A pattern's own segments count, as in /v1/{name=shelves/*/books/*}.
	for piece := range strings.SplitSeq(path, "/") {
		literal := pathtemplate.Segments(piece)[0].Prefix
		name := Snake(strings.TrimSuffix(literal, ".json"))
		if !isVersion(name) && !slices.Contains([]string{"api", "apis", "rest"}, name) {
			return wording.Clip(name, longest)
		}
	}
	return "default"
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:3])
}

// comparisons spells out the operators in a name such as created>=, which would otherwise be lost.
var comparisons = strings.NewReplacer("<=", " lte ", ">=", " gte ", "!=", " ne ", "<", " lt ", ">", " gt ")

// Argument returns a name that every client takes, as near as may be to the API's own.
func Argument(name string) string {
	const longest = 64
	unsafe := func(r rune) bool {
		isNameCharacter := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-", r)
		return r > unicode.MaxASCII || !isNameCharacter
	}
	if name != "" && len(name) <= longest && !strings.ContainsFunc(name, unsafe) {
		return name
	}
	spelled := comparisons.Replace(norm.NFD.String(name))
	safe := strings.Join(strings.FieldsFunc(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, spelled), unsafe), "_")
	switch {
	case safe == "":
		return "arg_" + hash(name)
	case len(safe) > longest:
		return safe[:longest-7] + "_" + hash(name)
	}
	return safe
}
