package effect

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// phrase is the lower-case words of an id, a summary or a path segment.
type phrase []string

// match is a verb found in a phrase. The zero match says that there is none.
type match struct {
	kind verb.Kind
	word string
	// mayBeNoun says that the word may be a noun where it stands.
	mayBeNoun bool
}

// is reports whether the match is surely a verb of one kind.
func (m match) is(kind verb.Kind) bool { return m.kind == kind && !m.mayBeNoun }

// at returns the word at i, or "" beyond either end.
func (p phrase) at(i int) string {
	if i < 0 || i >= len(p) {
		return ""
	}
	return p[i]
}

func (p phrase) last() string { return p.at(len(p) - 1) }

// following returns up to count words after the one at i.
func (p phrase) following(i, count int) phrase { return p[i+1 : min(i+1+count, len(p))] }

// verbAt returns what the word at i means as a verb. A few verbs depend on the words after them.
func (p phrase) verbAt(i int, lookup func(string) verb.Verb) verb.Verb {
	next := p.at(i + 1)
	switch strings.TrimSuffix(p.at(i), "s") {
	case "check":
		if next == "out" || next == "in" {
			return verb.Verb{Kind: verb.Changes, AsNoun: verb.Sometimes}
		}
	case "generate", "exchange":
		// Most of what is generated, such as a chart, is only computed. A code that is exchanged for a token is used up.
		if slices.ContainsFunc(p.following(i, 4), namesCredential) {
			return verb.Verb{Kind: verb.Changes}
		}
	case "reset":
		if p.at(i-1) == "hard" || p.at(i-1) == "factory" {
			return verb.Verb{Kind: verb.Destroys}
		}
	case "pay":
		if namesPayrollRecord(next) {
			return verb.Verb{}
		}
	case "send":
		object := p.following(i, 2)
		if slices.ContainsFunc(object, namesQuery) { // "Send several searches"
			return verb.Verb{Kind: verb.Finds, AsNoun: verb.Sometimes}
		}
		if i > 0 && slices.Equal(object, phrase{"a", "request"}) { // "To upload a file, send a request"
			return verb.Verb{}
		}
	}
	return lookup(p.at(i))
}

func namesQuery(word string) bool {
	return wording.Singular(word) == "search" || wording.Singular(word) == "query"
}

func isAdverb(word string) bool {
	return strings.HasSuffix(word, "ly") && verb.Lookup(word).Kind == verb.None
}

// isOnlyReadVerb reports whether a word reads and is never a noun, as "get" is.
func isOnlyReadVerb(word string) bool {
	found := verb.LookupConjugated(word)
	return found.Kind.Reads() && found.AsNoun == verb.Never
}

// leadingVerb reads the verb that starts a summary.
// Where the id says that the operation reads, only an article proves that a word such as "run" is a verb.
func (p phrase) leadingVerb(idReads bool) match {
	start := slices.IndexFunc(p, func(word string) bool { return !isPreamble(word) })
	if start < 0 {
		return match{}
	}
	found := p.verbAt(start, verb.LookupConjugated)
	if isConjunction(p.at(start+1)) && start+2 < len(p) { // "Get or create"
		return match{kind: max(found.Kind, p.verbAt(start+2, verb.LookupConjugated).Kind), word: p[start]}
	}
	stateFollows := describesState(p.at(start+1)) || describesState(p.at(start+2))
	standsAlone := start+1 == len(p)
	hintsAtNoun := idReads || stateFollows
	standsAsNoun := standsAlone || hintsAtNoun && !isArticle(p[start+1])
	return match{kind: found.Kind, word: p[start], mayBeNoun: found.Kind.Writes() && found.AsNoun != verb.Never && standsAsNoun}
}

// mainVerb reads an id or a segment. It skips the resource that many start with, as in "transfers_list" and "merge_requests/get".
func (p phrase) mainVerb() match {
	var nounLike match
	for i, word := range p {
		found := p.verbAt(i, verb.Lookup)
		switch {
		case found.Kind == verb.None:
		case found.Kind.Reads() && found.AsNoun == verb.Mostly && i > 0: // "spam_filter"
		case found.Kind.Reads() && isConjunction(p.at(i+1)) && i+2 < len(p): // "getOrCreate"
			return match{kind: max(found.Kind, p.verbAt(i+2, verb.Lookup).Kind), word: word}
		case found.Kind.Reads():
			return match{kind: found.Kind, word: word}
		case nounLike.word == "update" && p.isModifier(i): // "updateDeleteProtection"
		case found.AsNoun == verb.Never:
			// In WriteOff_Get, the verb that comes later is the real one.
			readFollows := slices.ContainsFunc(p[i+1:], isOnlyReadVerb) && !slices.ContainsFunc(p, isConjunction)
			return match{kind: found.Kind, word: word, mayBeNoun: readFollows}
		case word == "update" && i == len(p)-1: // "transfer_order_update"
			return match{kind: found.Kind, word: word, mayBeNoun: true}
		case nounLike.kind == verb.None && !describesState(p.at(i+1)):
			nounLike = match{kind: found.Kind, word: word, mayBeNoun: true}
		}
	}
	return nounLike
}

// segmentVerb is mainVerb for a path segment, where a word that may be a noun counts only at either end.
func (p phrase) segmentVerb() match {
	found := p.mainVerb()
	if found.mayBeNoun && found.word != p.at(0) && found.word != p.last() {
		return match{}
	}
	return found
}

// joinedVerb returns the strongest verb of change that follows a conjunction, as in "Fetch a job and delete it".
func (p phrase) joinedVerb() verb.Kind {
	strongest := verb.None
	inRelativeClause := false
	for i, word := range p {
		inRelativeClause = inRelativeClause || startsRelativeClause(word)
		if !isConjunction(word) {
			continue
		}
		at := i + 1
		if isAdverb(p.at(at)) {
			at++
		}
		// "Get read and write capacity" has two modifiers, and "List orders and refunds" two nouns.
		found := p.verbAt(at, verb.LookupConjugated)
		hasPronoun := p.at(at+1) == "it" || p.at(at+1) == "them"
		destroys := found.Kind == verb.Destroys && !namesRecord(p.at(at+1))
		isVerbWithoutObject := found.AsNoun == verb.Never && (i == 1 || destroys)
		isVerb := isArticle(p.at(at+1)) || isVerbWithoutObject
		isThisOperations := hasPronoun || isVerb && !inRelativeClause
		if found.Kind.Writes() && isThisOperations {
			strongest = max(strongest, found.Kind)
		}
	}
	return strongest
}

// strongestVerb returns the strongest verb of change anywhere in the phrase that is never a noun, and is no modifier there.
func (p phrase) strongestVerb() verb.Kind {
	strongest := verb.None
	for i := range p {
		found := p.verbAt(i, verb.Lookup)
		if found.Kind.Writes() && found.AsNoun == verb.Never && !p.isModifier(i) {
			strongest = max(strongest, found.Kind)
		}
	}
	return strongest
}

// isModifier reports whether the verb at i is only spoken of, as in "auto delete" and "delete protection".
func (p phrase) isModifier(i int) bool { return makesModifier(p.at(i-1)) || namesRecord(p.at(i+1)) }

// endsInChange reports whether the last word is surely a verb of change.
func (p phrase) endsInChange() bool {
	return p[max(len(p)-2, 0):].strongestVerb().Writes() && verb.Lookup(p.last()).Kind.Writes()
}

// mentionsChange reports whether any word, even a modifier, is a verb of change that is a noun at most as often as asNoun.
func (p phrase) mentionsChange(asNoun verb.NounUse) bool {
	for i, word := range p {
		found := p.verbAt(i, verb.Lookup)
		if found.Kind.Writes() && found.AsNoun <= asNoun || runTogetherVerb(word) != verb.None {
			return true
		}
	}
	return false
}

// mainClause returns a summary up to the first word that starts a qualification.
func (p phrase) mainClause() phrase {
	if end := slices.IndexFunc(p, startsQualifier); end > 0 {
		return p[:end]
	}
	return p
}

// runTogetherVerb returns the kind of an everyday verb of change that starts or ends a longer word, as in "deleteuser".
// It is the one rule that looks inside a word, and it can only add caution.
func runTogetherVerb(word string) verb.Kind {
	const shortestVerb, shortestNoun = 5, 3
	for cut := shortestNoun; cut <= len(word)-shortestNoun; cut++ {
		head := verb.Lookup(word[:cut])
		if isEverydayChange(head, word[:cut]) && len(word[:cut]) >= shortestVerb && !isInflection(word[cut:]) {
			return head.Kind
		}
		if tail := verb.Lookup(word[cut:]); isEverydayChange(tail, word[cut:]) && len(word[cut:]) > shortestVerb {
			return tail.Kind
		}
	}
	return verb.None
}

func isEverydayChange(v verb.Verb, word string) bool {
	isPlainVerb := v.AsNoun == verb.Never || word == "update"
	return isPlainVerb && v.Kind.Writes() && v.Action != ""
}

// isInflection reports whether the rest of a word makes the verb before it a noun or an adjective: "cancellation", "deleteditems".
func isInflection(rest string) bool {
	for _, ending := range []string{"ed", "ing", "ion", "ment", "able", "led", "ling", "lation", "lable", "ation"} {
		if strings.HasPrefix(rest, ending) {
			return true
		}
	}
	// After "delete", a d may start "document" or end "deleted".
	afterD, hasD := strings.CutPrefix(rest, "d")
	startsNoun := strings.ContainsAny(wording.Clip(afterD, 1), "aeiobnr") && !slices.Contains([]string{"at", "by", "items"}, afterD)
	return hasD && !startsNoun
}
