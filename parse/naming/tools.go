package naming

import (
	"cmp"
	"slices"
	"strings"
)

// LongestTool leaves a client room for its own prefix within 64 characters.
const LongestTool = 48

// Request is what a tool's name is made from.
type Request struct {
	Chosen       string // by the author
	ID           string
	Method, Path string
}

// Name is a tool's name.
type Name struct {
	Text string
	// Whole is the name that it would have had with no limit and no rival.
	Whole string
}

// Tools returns a unique name for each request. None depends on their order.
func Tools(prefix string, requests []Request) []Name {
	// Each request has a series of names, ever more particular. Those that collide all move on to their next.
	candidates := make([][]string, len(requests))
	names := make([]Name, len(requests))
	for i, r := range requests {
		words := r.words(prefix)
		names[i].Whole = join(prefix, words)
		identity := r.Method + " " + r.Path
		candidates[i] = []string{
			fit(prefix, words, identity),
			fit(prefix, append(slices.Clip(words), strings.ToLower(Snake(r.Method))), identity),
			fit(prefix, r.pathWords(), identity),
			hashed(prefix, words, identity),
		}
	}
	for collided := true; collided; {
		collided = false
		holders := make(map[string][]int, len(requests))
		for i := range requests {
			holders[candidates[i][0]] = append(holders[candidates[i][0]], i)
		}
		for _, rivals := range holders {
			if len(rivals) == 1 {
				continue
			}
			slices.SortFunc(rivals, func(a, b int) int {
				return cmp.Compare(requests[a].Method+requests[a].Path, requests[b].Method+requests[b].Path)
			})
			keeper := keeper(requests, candidates, rivals)
			for position, i := range rivals {
				switch {
				case i == keeper:
				case len(candidates[i]) > 1:
					candidates[i] = candidates[i][1:]
				default:
					candidates[i][0] = hashed(prefix, requests[i].words(prefix), candidates[i][0]+strings.Repeat("+", position))
				}
			}
			collided = true
		}
	}
	for i := range names {
		names[i].Text = candidates[i][0]
	}
	return names
}

// keeper returns the one rival with a better claim than all others, or -1:
// its author chose the name, or it has given way less often.
func keeper(requests []Request, candidates [][]string, rivals []int) int {
	claim := func(i int) int {
		if requests[i].Chosen != "" {
			return 2 * len(candidates[i])
		}
		return 2*len(candidates[i]) - 1
	}
	best := slices.MaxFunc(rivals, func(a, b int) int { return cmp.Compare(claim(a), claim(b)) })
	if slices.ContainsFunc(rivals, func(i int) bool { return i != best && claim(i) == claim(best) }) {
		return -1
	}
	return best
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
	for segment := range strings.SplitSeq(r.Path, "/") {
		if strings.HasPrefix(segment, "{") {
			words = append(words, "by")
		}
		words = append(words, Words(segment)...)
	}
	return words
}

func join(prefix string, words []string) string { return prefix + "_" + strings.Join(words, "_") }

// fit drops filler words, least telling first, until the name is short enough. Failing that, it cuts.
func fit(prefix string, words []string, identity string) string {
	for _, filler := range []func(words []string, i int) bool{
		among("a", "an", "the", "api", "controller", "using"),
		func(words []string, i int) bool { return slices.Contains(words[:i], words[i]) },
		among("for", "of", "in", "on", "to", "from", "with", "by", "and", "at"),
		func(words []string, i int) bool { return isVersion(words[i]) || words[i] == "id" && i < len(words)-1 },
	} {
		for i := len(words) - 1; i > 0 && len(join(prefix, words)) > LongestTool; i-- {
			if filler(words, i) {
				words = slices.Concat(words[:i], words[i+1:])
			}
		}
	}
	if name := join(prefix, words); len(name) <= LongestTool {
		return name
	}
	return hashed(prefix, words, identity)
}

func among(fillers ...string) func([]string, int) bool {
	return func(words []string, i int) bool { return slices.Contains(fillers, words[i]) }
}

// hashed cuts from the middle: the first words say what is done, and the last ones to what.
func hashed(prefix string, words []string, identity string) string {
	suffix := "_" + hash(identity)[:4]
	room := LongestTool - len(suffix)
	for len(words) > 3 && len(join(prefix, words)) > room {
		words = slices.Concat(words[:2], words[3:])
	}
	name := join(prefix, words)
	return strings.TrimRight(name[:min(len(name), room)], "_") + suffix
}
