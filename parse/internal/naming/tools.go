package naming

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
)

// LongestTool is the most bytes in a tool's name, prefix included. It leaves a client room for its own prefix within 64 characters.
const LongestTool = 48

// Request is what a tool's name is made from.
type Request struct {
	Chosen       string // by the author, in x-mcp; it is used in place of ID
	ID           string
	Method, Path string
	// Summary and Description are the document's. They are read only where the id gives no good name.
	Summary, Description string
}

// Name is a tool's name.
type Name struct {
	// Text starts with the prefix, and has at most LongestTool bytes.
	Text string
	// Whole is the name that it would have had with no limit on its length and no clash.
	Whole string
	// Former is the name that the first release gave, if that is not Text: one with a hash, or with FastAPI's suffix.
	Former string

	isHashed bool
}

// Tools returns a unique name for each request, in the same order. No name depends on that order.
func Tools(prefix string, requests []Request) []Name {
	names := byID(prefix, requests)
	improve(prefix, requests, names)
	return names
}

// byID names each request from its id or its path, with a hash as the last resort.
// Servers are running with these names, so its rules must not change.
func byID(prefix string, requests []Request) []Name {
	names := make([]Name, len(requests))
	for i, r := range requests {
		names[i].Whole = join(prefix, r.words(prefix))
		names[i].Text, names[i].isHashed = r.name(prefix, 0)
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
			if priority(group[0]) > priority(group[1]) || requests[group[0]].isAlike(requests[group[1]]) {
				group = group[1:]
			}
			for _, i := range group {
				attempts[i]++
				names[i].Text, names[i].isHashed = requests[i].name(prefix, attempts[i])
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

func (r Request) isAlike(other Request) bool {
	sameRoute := r.Method == other.Method && r.Path == other.Path
	return sameRoute && r.ID == other.ID && r.Chosen == other.Chosen
}

// name returns ever more particular names for ever later attempts.
func (r Request) name(prefix string, attempt int) (name string, isHashed bool) {
	identity := r.Method + " " + r.Path
	words := r.words(prefix)
	switch attempt {
	case 0:
	case 1:
		words = append(words, Words(r.Method)...)
	case 2:
		words = r.pathWords()
	default:
		return hashed(prefix, words, identity+r.ID+r.Chosen+strconv.Itoa(attempt)), true
	}
	words = shorten(prefix, words)
	if !fits(prefix, words) {
		return hashed(prefix, words, identity), true
	}
	return join(prefix, words), false
}

func (r Request) words(prefix string) []string {
	words := Words(cmp.Or(r.Chosen, r.ID))
	if len(words) == 0 {
		return r.pathWords()
	}
	return withoutPrefix(prefix, words)
}

// withoutPrefix drops the first words if they spell the prefix, and others follow.
func withoutPrefix(prefix string, words []string) []string {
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
