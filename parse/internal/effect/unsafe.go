package effect

import (
	"net/http"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// judgeUnsafeMethod judges a method such as POST, which is never guessed to be a read.
func (s *sources) judgeUnsafeMethod() Verdict {
	if s.inSummary.kind == verb.Adds && s.inID.kind == verb.Adds && len(s.lastSegment()) > 1 {
		s.inPath = match{} // "Create a remove token" at /remove-token
	}
	readKind := s.readKind()
	if s.isIrreversible(readKind != verb.None) {
		return Verdict{Effect: catalog.Irreversible}
	}
	looksLikeRead := s.Method == http.MethodPost && readKind != verb.None && !s.mentionsChange()
	return Verdict{
		Effect:        catalog.Write,
		Additive:      s.onlyAdds(),
		Appends:       s.appends(),
		LooksLikeRead: looksLikeRead,
		IsQuery:       looksLikeRead && readKind == verb.Finds,
	}
}

// readKind returns Finds or Examines if the main verbs only read, and otherwise None.
func (s *sources) readKind() verb.Kind {
	kind := max(s.inSummary.kind, s.inID.kind)
	if kind == verb.MayRead {
		kind = s.settleMayRead()
	}
	onlyPathSpeaks := len(s.summary) == 0 && s.repeatsPath(s.id)
	pathEndsInIt := !s.endsInVariable && len(s.lastSegment()) == 1
	if kind == verb.None && onlyPathSpeaks && pathEndsInIt {
		kind = s.inPath.kind
	}
	if kind == verb.None && meansSearch(s.lastSegment().last()) {
		kind = verb.Finds
	}
	pathChanges := s.inPath.kind.Writes() && !s.inPath.mayBeNoun
	if kind >= verb.MayRead || pathChanges || max(s.id.joinedVerb(), s.summary.joinedVerb()).Writes() {
		return verb.None
	}
	return kind
}

// settleMayRead returns what a verb such as "return" means: what the other main verb does, if that plainly reads.
func (s *sources) settleMayRead() verb.Kind {
	weaker := min(s.inSummary.kind, s.inID.kind)
	isConjugated := s.inSummary.kind == verb.MayRead && verb.Lookup(s.inSummary.word).Kind == verb.None
	// "Read the flows" at /flows/filter finds them, where "Read the messages" at /messages/seen may mark them.
	last := s.lastSegment()
	pathFinds := len(last) == 1 && !s.endsInVariable && s.inPath.kind == verb.Finds
	switch {
	case pathFinds && (s.inID.word == "read" || s.inSummary.word == "read"):
		return verb.Finds
	case weaker != verb.None:
		return weaker
	case isConjugated: // "Returns the users", unlike "Return a book"
		return verb.Finds
	}
	return verb.MayRead
}

// mentionsChange reports whether anything hints at a change, however faintly.
func (s *sources) mentionsChange() bool {
	// "Get an access token" makes one.
	isIssued := func(word string) bool { return word == "token" || word == "session" }
	issuesCredential := isIssued(s.lastSegment().last()) || isIssued(s.id.last())
	if s.Creates && !meansSearch(s.lastSegment().last()) || issuesCredential {
		return true
	}
	return s.summary.mainClause().mentionsChange(verb.Sometimes) || s.summary.mentionsChange(verb.Never) ||
		slices.ContainsFunc(s.idAndPath(), func(p phrase) bool { return p.mentionsChange(verb.Sometimes) })
}

func (s *sources) isIrreversible(verbsOnlyRead bool) bool {
	mainVerbDestroys := s.inSummary.is(verb.Destroys) || s.inID.is(verb.Destroys) || s.inPath.is(verb.Destroys)
	if mainVerbDestroys || s.warnsOfNoUndo(verbsOnlyRead) {
		return true
	}
	if verbsOnlyRead && s.plainlyReads() {
		return false
	}
	if s.otherVerbDestroys() {
		return true
	}
	if verbsOnlyRead {
		return false
	}
	return s.nounLikeVerbDestroys() || s.writesMoney() || s.postsIrreversibleThing()
}

// otherVerbDestroys looks beyond the main verbs, as in "Cancel and delete" and /users/delete/batch.
func (s *sources) otherVerbDestroys() bool {
	return max(s.id.joinedVerb(), s.summary.joinedVerb(), s.otherVerbOfChange()) == verb.Destroys
}

// nounLikeVerbDestroys reports whether "merge", "transfer" or the like is the only verb, and so no noun.
func (s *sources) nounLikeVerbDestroys() bool {
	if s.inID.kind == verb.Destroys && s.inPath.kind == verb.Destroys {
		return true
	}
	isOtherVerb := func(m match) bool { return m.kind == verb.Adds || m.is(verb.Changes) || m.word == "update" }
	anyDestroys := max(s.inSummary.kind, s.inID.kind, s.inPath.kind) == verb.Destroys
	return anyDestroys && !isOtherVerb(s.inSummary) && !isOtherVerb(s.inID)
}

func (s *sources) writesMoney() bool {
	for _, p := range s.idAndPath() {
		for i, word := range p {
			if namesMoney(word, p.at(i+1)) {
				return true
			}
		}
	}
	return false
}

// postsIrreversibleThing reports whether the operation makes a thing such as an eviction or a text message.
func (s *sources) postsIrreversibleThing() bool {
	if s.Method != http.MethodPost {
		return false
	}
	last := s.lastSegment()
	sendsMessage := len(last) == 1 && !s.endsInVariable && namesMessage(last[0])
	changesOne := s.inID.is(verb.Changes) || s.inSummary.is(verb.Changes) // "Cancel a deletion"
	isDestruction := namesDestruction(last.last()) || namesDestruction(s.id.last())
	makesDestruction := isDestruction && !changesOne
	return sendsMessage || makesDestruction || s.carriesOutDestruction()
}

// carriesOutDestruction reports whether the path ends as /deletion/confirm and /erasures/{id}/approve do.
func (s *sources) carriesOutDestruction() bool {
	count := len(s.segments)
	if count < 2 || !namesDestruction(s.segments[count-2].last()) {
		return false
	}
	return slices.Contains([]string{"confirm", "approve", "execute"}, s.lastSegment().last())
}

func (s *sources) onlyAdds() bool {
	mainVerbs := []match{s.inSummary, s.inID, s.inPath}
	adding := slices.IndexFunc(mainVerbs, func(m match) bool { return m.kind == verb.Adds })
	if adding < 0 || s.inSummary.is(verb.Changes) || s.inID.is(verb.Changes) {
		return false
	}
	if slices.ContainsFunc(slices.Concat(s.id, s.summary), meansOverwrite) || max(s.id.joinedVerb(), s.summary.joinedVerb()) > verb.Adds {
		return false
	}
	// A PUT that creates also replaces what was there.
	return s.Method == http.MethodPost || wording.Singular(mainVerbs[adding].word) == "add"
}

// appends reports whether a PUT creates a member of a collection, and so makes another when it is repeated.
func (s *sources) appends() bool {
	collection := s.lastSegment().last()
	isAtCollection := !s.endsInVariable && wording.Singular(collection) != collection
	creates := wording.Singular(s.inSummary.word) == "create" || s.inID.word == "create"
	overwrites := slices.ContainsFunc(slices.Concat(s.id, s.summary), meansOverwrite)
	onlyCreates := creates && !overwrites
	return s.Method == http.MethodPut && isAtCollection && onlyCreates
}

func meansOverwrite(word string) bool {
	return slices.Contains([]string{"update", "replace", "upsert", "overwrite", "modify", "edit"}, wording.Singular(word))
}
