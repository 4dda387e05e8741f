package naming

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// The words that say least.
var (
	articles   = []string{"a", "an", "the", "api", "using"}
	connectors = []string{"for", "of", "in", "on", "to", "from", "with", "by", "and", "at"}
)

func fits(prefix string, words []string) bool { return joinedLength(prefix, words) <= LongestTool }

// joinedLength returns the length of what join would return.
func joinedLength(prefix string, words []string) int {
	length := len(prefix)
	for _, word := range words {
		length += len("_") + len(word)
	}
	return length
}

// shorten drops filler, least telling first, until the name fits or there is none left.
func shorten(prefix string, words []string) []string {
	if fits(prefix, words) {
		return words
	}
	words = slices.Clone(words)
	// Each step returns what is left of the word at i.
	for _, step := range []func(words []string, i int) string{
		dropping(articles),
		func(words []string, i int) string {
			if hasInAnyNumber(words[:i], words[i]) || words[i] == "controller" && i <= 2 {
				return ""
			}
			return words[i]
		},
		func(words []string, i int) string { return shortForm(words[i]) },
		dropping(connectors),
		func(words []string, i int) string {
			if isVersion(words[i]) || words[i] == "id" && i < len(words)-1 {
				return ""
			}
			return words[i]
		},
	} {
		for i := len(words) - 1; i > 0 && !fits(prefix, words); i-- {
			words[i] = step(words, i)
			if words[i] == "" {
				words = slices.Delete(words, i, i+1)
			}
		}
	}
	return words
}

// hasInAnyNumber reports whether words has word, in the singular or the plural.
func hasInAnyNumber(words []string, word string) bool {
	singular := wording.Singular(word)
	return slices.ContainsFunc(words, func(other string) bool { return wording.Singular(other) == singular })
}

func dropping(fillers []string) func([]string, int) string {
	return func(words []string, i int) string {
		if slices.Contains(fillers, words[i]) {
			return ""
		}
		return words[i]
	}
}

// shortForms has the abbreviations that programmers use.
var shortForms = map[string]string{
	"organization": "org", "repository": "repo", "configuration": "config", "application": "app", "environment": "env",
	"information": "info", "authenticated": "auth", "authentication": "auth", "authorization": "authz", "administrator": "admin",
	"namespaced": "ns", "namespace": "ns", "transaction": "txn", "credential": "cred", "certificate": "cert", "database": "db",
	"parameter": "param", "management": "mgmt", "document": "doc", "specification": "spec", "statistic": "stat",
	"variable": "var", "permission": "perm", "reference": "ref",
}

// shortForm returns the abbreviation of a word, or the word.
func shortForm(word string) string {
	one := wording.Singular(word)
	short := shortForms[one]
	if short != "" && one != word {
		short += "s"
	}
	return cmp.Or(short, word)
}

// hashed cuts before the last word, which often is what sets a name apart: for_org or for_repo.
func hashed(prefix string, words []string, identity string) string {
	suffix := "_" + hash(identity)[:4]
	room := LongestTool - len(suffix)
	words = slices.Clone(words)
	for len(words) > 2 && joinedLength(prefix, words) > room {
		words = slices.Delete(words, len(words)-2, len(words)-1)
	}
	name := join(prefix, words)
	return strings.TrimRight(name[:min(len(name), room)], "_") + suffix
}
