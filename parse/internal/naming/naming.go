// Package naming chooses the names of tools, toolsets and arguments.
package naming

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

const longestPrefix = 24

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

// CheckPrefix returns an error unless a prefix can start the names of tools and variables.
func CheckPrefix(prefix string) error {
	startsWithLetter := prefix != "" && unicode.IsLetter(rune(prefix[0]))
	if !startsWithLetter || prefix != Snake(prefix) || len(prefix) > longestPrefix {
		return fmt.Errorf("a prefix is up to %d lower-case letters, digits and underscores, starting with a letter; %q is not",
			longestPrefix, prefix)
	}
	return nil
}

// Prefix returns a short word from an API's title, or "api" if it has none that tells it apart.
func Prefix(title string) string {
	const short = 12
	for token := range strings.FieldsFuncSeq(title, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("-_/:,.()|", r) }) {
		words := slices.DeleteFunc(Words(strings.TrimSuffix(strings.TrimSuffix(token, "'s"), "’s")),
			func(word string) bool { return word == "api" })
		word := strings.Join(words, "")
		if len(word) > short {
			word = wording.Clip(words[0], short)
		}
		word = strings.TrimLeft(word, "0123456789")
		if word != "" && !isVersion(word) && !slices.Contains([]string{
			"the", "a", "an", "my", "our", "open", "swagger", "rest", "restful", "web", "http", "public", "official",
			"sample", "simple", "www", "apis",
		}, word) {
			return word
		}
	}
	return "api"
}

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
	spelled := strings.NewReplacer("<=", " lte ", ">=", " gte ", "!=", " ne ", "<", " lt ", ">", " gt ").Replace(norm.NFD.String(name))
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
