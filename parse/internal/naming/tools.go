package naming

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// LongestTool is the most bytes in a tool's name, prefix included. It leaves a client room for its own prefix within 64 characters.
const LongestTool = 48

// Request is what a tool's name is made from.
type Request struct {
	Chosen       string // by the author, in x-mcp; it is used in place of ID
	ID           string
	Method, Path string
}

// Name is a tool's name.
type Name struct {
	// Text starts with the prefix, and has at most LongestTool bytes.
	Text string
	// Whole is the name that it would have had with no limit on its length and no clash.
	Whole string
}

// Tools returns a unique name for each request, in the same order. No name depends on that order.
func Tools(prefix string, requests []Request) []Name {
	names := make([]Name, len(requests))
	for i, r := range requests {
		names[i] = Name{Text: r.name(prefix, 0), Whole: join(prefix, r.words(prefix))}
	}
	// Requests that clash each move on to a more particular name, but for one that has a higher priority than the rest.
	attempts := make([]int, len(requests))
	priority := func(i int) int {
		if requests[i].Chosen != "" {
			return 1 - 2*attempts[i]
		}
		return -2 * attempts[i]
	}
	for groups := clashes(names); groups != nil; groups = clashes(names) {
		for _, group := range groups {
			slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(priority(b), priority(a)) })
			// Requests that are alike in every way can differ only by their place.
			if priority(group[0]) > priority(group[1]) || requests[group[0]] == requests[group[1]] {
				group = group[1:]
			}
			for _, i := range group {
				attempts[i]++
				names[i].Text = requests[i].name(prefix, attempts[i])
			}
		}
	}
	return names
}

// clashes returns each group of two or more indexes that have one name.
func clashes(names []Name) [][]int {
	byText := make(map[string][]int, len(names))
	for i, name := range names {
		byText[name.Text] = append(byText[name.Text], i)
	}
	var groups [][]int
	for _, group := range byText {
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}

// Suggest returns a name, without the prefix, that an author could choose for a tool with this title.
func Suggest(prefix, title string) string {
	words := slices.DeleteFunc(Words(title), func(word string) bool { return word == "a" || word == "an" || word == "the" })
	for len(words) > 1 && len(join(prefix, words)) > LongestTool {
		words = words[:len(words)-1]
	}
	return cmp.Or(strings.Join(words, "_"), "your_name")
}

// name returns ever more particular names for ever later attempts.
func (r Request) name(prefix string, attempt int) string {
	identity := r.Method + " " + r.Path
	switch words := r.words(prefix); attempt {
	case 0:
		return fit(prefix, words, identity)
	case 1:
		return fit(prefix, append(words, Words(r.Method)...), identity)
	case 2:
		return fit(prefix, r.pathWords(), identity)
	default:
		return hashed(prefix, words, identity+r.ID+r.Chosen+strconv.Itoa(attempt))
	}
}

func (r Request) words(prefix string) []string {
	words := Words(cmp.Or(r.Chosen, r.ID))
	if len(words) == 0 {
		return r.pathWords()
	}
	bare := strings.ReplaceAll(prefix, "_", "")
	for n := 1; n < len(words) && n <= len(bare); n++ {
		if strings.Join(words[:n], "") == bare {
			return words[n:]
		}
	}
	return words
}

// pathWords gives get_pets_by_id for GET /pets/{id}.
func (r Request) pathWords() []string {
	words := Words(r.Method)
	for _, segment := range pathtemplate.Segments(r.Path) {
		if segment.HasVariable && segment.Prefix == "" {
			words = append(words, "by")
		}
		words = append(words, Words(segment.Text)...)
	}
	return words
}

func join(prefix string, words []string) string { return prefix + "_" + strings.Join(words, "_") }

// fit drops filler, least telling first, until the name is short enough. Failing that, it cuts.
func fit(prefix string, words []string, identity string) string {
	// Each step returns what is left of the word at i.
	for _, step := range []func(words []string, i int) string{
		dropping("a", "an", "the", "api", "using"),
		func(words []string, i int) string {
			repeated := slices.ContainsFunc(words[:i], func(earlier string) bool { return wording.Singular(earlier) == wording.Singular(words[i]) })
			if repeated || words[i] == "controller" && i <= 2 {
				return ""
			}
			return words[i]
		},
		func(words []string, i int) string { return shortForm(words[i]) },
		dropping("for", "of", "in", "on", "to", "from", "with", "by", "and", "at"),
		func(words []string, i int) string {
			if isVersion(words[i]) || words[i] == "id" && i < len(words)-1 {
				return ""
			}
			return words[i]
		},
	} {
		for i := len(words) - 1; i > 0 && len(join(prefix, words)) > LongestTool; i-- {
			words = slices.Concat(words[:i], strings.Fields(step(words, i)), words[i+1:])
		}
	}
	if name := join(prefix, words); len(name) <= LongestTool {
		return name
	}
	return hashed(prefix, words, identity)
}

func dropping(fillers ...string) func([]string, int) string {
	return func(words []string, i int) string {
		if slices.Contains(fillers, words[i]) {
			return ""
		}
		return words[i]
	}
}

const shortForms = " organization:org repository:repo configuration:config application:app environment:env information:info" +
	" authenticated:auth authentication:auth authorization:authz administrator:admin namespaced:ns namespace:ns" +
	" transaction:txn credential:cred certificate:cert database:db parameter:param management:mgmt" +
	" document:doc specification:spec statistic:stat variable:var permission:perm reference:ref"

// shortForm returns the abbreviation that programmers use for a word, or the word.
func shortForm(word string) string {
	singular := wording.Singular(word)
	_, rest, _ := strings.Cut(shortForms, " "+singular+":")
	short, _, _ := strings.Cut(rest, " ")
	if short != "" && singular != word {
		short += "s"
	}
	return cmp.Or(short, word)
}

// hashed cuts before the last word, which often is what sets a name apart: for_org or for_repo.
func hashed(prefix string, words []string, identity string) string {
	suffix := "_" + hash(identity)[:4]
	room := LongestTool - len(suffix)
	for len(words) > 2 && len(join(prefix, words)) > room {
		words = slices.Concat(words[:len(words)-2], words[len(words)-1:])
	}
	name := join(prefix, words)
	return strings.TrimRight(name[:min(len(name), room)], "_") + suffix
}
