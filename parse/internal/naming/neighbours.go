package naming

import (
	"hash/maphash"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// neighbours finds the words that tell an operation from others. Two operations are neighbours
// if their words differ by one, as "delete collection pod" does from "delete pod" and from "list collection pod".
type neighbours struct {
	words [][]string // of each request
	// uses counts the keys of each request's words, and of those words with each one left out.
	uses map[key]int
	seed maphash.Seed
}

// key stands for a list of words. The largest documents have half a million lists, which would be slow to keep as text.
// The chance that any two of those share a key is below one in a hundred million.
type key uint64

func newNeighbours(requests []Request, wordsOf func(Request) []string) *neighbours {
	n := &neighbours{words: make([][]string, len(requests)), seed: maphash.MakeSeed()}
	lists := 0
	for i, request := range requests {
		n.words[i] = essentialWords(wordsOf(request))
		lists += 1 + len(n.words[i])
	}
	n.uses = make(map[key]int, lists)
	for _, words := range n.words {
		for position := range len(words) + 1 {
			n.uses[n.keyWithout(words, position)]++
		}
	}
	return n
}

// keyWithout returns the key of words less the one at a position, or of all of them if that is past their end.
func (n *neighbours) keyWithout(words []string, position int) key {
	text := make([]byte, 0, 512)
	for i, word := range words {
		if i != position {
			text = append(append(text, word...), '_')
		}
	}
	return key(maphash.Bytes(n.seed, text))
}

// essentialWords drops filler. Of a repeated word the last one stays,
// so that customers_customer_cards and customers_customer_cards_card still differ.
func essentialWords(words []string) []string {
	const mostWords = 32
	kept := make([]string, 0, min(len(words), mostWords))
	seen := make([]string, 0, mostWords)
	for position, word := range slices.Backward(words) {
		singular := wording.Singular(word)
		isFiller := slices.Contains(articles, word) || slices.Contains(connectors, word)
		// The first word of post_payments_post is no repeat, but that of cards_card is.
		isRepeat := slices.Contains(seen, singular) && (position > 0 || singular != word)
		if isFiller || isRepeat {
			continue
		}
		if len(kept) == mostWords {
			return nil
		}
		kept = append(kept, word)
		seen = append(seen, singular)
	}
	slices.Reverse(kept)
	return kept
}

// What a word is worth to a name. A word may have several of these.
const (
	describedWorth = 1 // the description has it too
	leadingWorth   = 2 // it is among the description's leadingWords, which say what is done to what
	tellingWorth   = 2 // it tells the operation from a neighbour
	lastWorth      = 2 // the last word often sets a name apart: for_org or for_repo
	verbWorth      = 8
)

const leadingWords = 3

// trim returns as many of a request's words as fit in a name. Of words that are worth the same,
// the earlier go first, as they name wider groups. Words are abbreviated only if that makes room.
func (n *neighbours) trim(prefix string, request int, description string) []string {
	words, worths := n.weigh(request, description)
	short := make([]string, len(words))
	for i, word := range words {
		short[i] = shortForm(word)
	}
	for !fits(prefix, words) {
		if fits(prefix, short) || len(words) <= 2 {
			return short
		}
		least := slices.Index(worths, slices.Min(worths))
		words = slices.Delete(words, least, least+1)
		short = slices.Delete(short, least, least+1)
		worths = slices.Delete(worths, least, least+1)
	}
	return words
}

// weigh returns a request's words, but for a version that tells nothing, and the worth of each.
func (n *neighbours) weigh(request int, description string) (words []string, worths []int) {
	described := essentialWords(Words(wording.Clip(description, 120)))
	for i, word := range described {
		described[i] = shortForm(wording.Singular(word))
	}
	all := n.words[request]
	words = make([]string, 0, len(all))
	worths = make([]int, 0, len(all))
	mainVerb := max(0, slices.IndexFunc(all, isPlainlyVerb))
	for position, word := range all {
		isTelling := n.uses[n.keyWithout(all, position)] > 1
		if isVersion(word) && !isTelling {
			continue
		}
		worth := 0
		switch at := slices.Index(described, shortForm(wording.Singular(word))); {
		case at >= leadingWords:
			worth += describedWorth
		case at >= 0:
			worth += leadingWorth
		}
		if isTelling {
			worth += tellingWorth
		}
		if position == len(all)-1 {
			worth += lastWorth
		}
		if position == mainVerb {
			worth += verbWorth
		}
		words = append(words, word)
		worths = append(worths, worth)
	}
	return words, worths
}

func isPlainlyVerb(word string) bool {
	known := verb.Lookup(word)
	return known.Action != "" || known.Kind != verb.None && known.AsNoun != verb.Mostly
}
