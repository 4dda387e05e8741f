package effect

import (
	"net/http"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// judgeSafeMethod trusts a method such as GET unless some word says otherwise.
func (s *sources) judgeSafeMethod() Verdict {
	kind := max(s.mainVerbOfChange(), s.id.joinedVerb(), s.summary.joinedVerb())
	if kind.Writes() || !s.plainlyReads() {
		kind = max(kind, s.otherVerbOfChange())
		if !s.inPath.mayBeNoun {
			kind = max(kind, s.inPath.kind)
		}
	}
	switch {
	case kind == verb.Destroys || s.warnsOfNoUndo(!kind.Writes() && s.saysRead()):
		return Verdict{Effect: catalog.Irreversible}
	case kind.Writes() && !s.reportsOnChange():
		return Verdict{Effect: catalog.Write}
	}
	return Verdict{Effect: catalog.Read, OnlyByMethod: s.Method == http.MethodGet && !s.anyWordReads()}
}

// reportsOnChange reports whether the summary and the id agree that the operation only gives the state of a change,
// as "Status of a restore" and restoreStatus do.
func (s *sources) reportsOnChange() bool {
	state := s.summary.at(0)
	isState := slices.Contains([]string{"status", "progress", "result", "history"}, state)
	startsWithState := isState && s.summary.at(1) == "of"
	namesChange := slices.Contains(s.summary, s.inID.word) && !s.summary.joinedVerb().Writes()
	return startsWithState && namesChange && s.id.last() == state
}

// mainVerbOfChange returns the strongest of the main verbs of the id and the summary.
// One that may be a noun counts only if neither reads, and the summary agrees or is missing.
func (s *sources) mainVerbOfChange() verb.Kind {
	summaryAgrees := s.inSummary.word == "" || s.inSummary.kind == s.inID.kind
	kind := verb.None
	for _, found := range []match{s.inSummary, s.inID} {
		if !found.mayBeNoun || !s.saysRead() && summaryAgrees {
			kind = max(kind, found.kind)
		}
	}
	return kind
}

// plainlyReads reports whether any verb of change is only part of what is read, as in "Get the restore point".
// A verb that may itself be a noun, as in price_list_delete, does not show that.
func (s *sources) plainlyReads() bool {
	if s.inSummary.kind.Reads() {
		summary := s.summary.mainClause()
		return isOnlyReadVerb(s.inSummary.word) || !summary.endsInChange() || slices.Contains(summary, "to")
	}
	if !s.inID.kind.Reads() {
		return false
	}
	// A segment that is nothing but a verb outweighs an id, which a generator may have started with the method.
	if last := s.lastSegment(); len(last) == 1 && last.endsInChange() && !slices.ContainsFunc(s.id, namesRecord) {
		return false
	}
	if isOnlyReadVerb(s.inID.word) || !s.id.strongestVerb().Writes() {
		return true
	}
	return s.inID.word == s.id.at(0) && !s.id.endsInChange()
}

// otherVerbOfChange returns the strongest verb of change wherever it stands.
func (s *sources) otherVerbOfChange() verb.Kind {
	summary := s.summary.mainClause()
	if read := slices.IndexFunc(summary, isOnlyReadVerb); read > 0 {
		summary = summary[:read]
	}
	kind := max(s.id.strongestVerb(), summary.strongestVerb())
	for i, segment := range s.segments {
		// /exports/delete/status is about a deletion, and makes none.
		later := slices.Concat(s.segments[i+1:]...)
		if len(later) == 0 || !namesRecord(later.last()) && !later.mainVerb().kind.Reads() {
			kind = max(kind, segment.strongestVerb())
		}
	}
	last := s.lastSegment()
	for _, word := range slices.Concat(s.id, last) {
		kind = max(kind, runTogetherVerb(word))
	}
	if s.pathEndsInVerb() {
		kind = max(kind, s.inPath.kind)
	}
	return kind
}

// pathEndsInVerb reports whether a word such as "drop" or "stop" starts the last segment, and nothing shows it to be a noun.
func (s *sources) pathEndsInVerb() bool {
	last := s.lastSegment()
	startsWithVerb := s.inPath.kind.Writes() && s.inPath.word == last.at(0) && verb.Lookup(s.inPath.word).AsNoun == verb.Sometimes
	if !startsWithVerb || s.endsInVariable || s.isNounPhrase() {
		return false
	}
	isPlural := wording.Singular(last.last()) != last.last() // "deploy_keys"
	return !isPlural || s.inPath.kind == verb.Destroys
}

// isNounPhrase reports whether the summary names a thing, as "The current user" and "Run status" do.
func (s *sources) isNounPhrase() bool {
	isState := func(word string) bool { return describesState(word) && len(word) > len("for") }
	for i, word := range s.summary {
		if isState(word) && (i == len(s.summary)-1 || startsQualifier(s.summary[i+1])) {
			return true
		}
	}
	if slices.Contains([]string{"of", "by", "for"}, s.summary.at(1)) { // "Games by date"
		return s.inSummary.kind == verb.None
	}
	return isArticle(s.summary.at(0)) && s.summary[0] != "this"
}

// anyWordReads reports whether any word is known to say that the operation reads.
func (s *sources) anyWordReads() bool {
	reads := func(word string) bool { return verb.LookupConjugated(word).Kind.Reads() }
	if s.inSummary.kind.Reads() || s.isNounPhrase() || slices.ContainsFunc(s.summary, reads) {
		return true
	}
	// Generators end an id with the method, which says nothing more.
	onlyMethodInID := s.inID.word == "get" && s.id.last() == "get" && len(s.summary) > 0
	return s.inID.kind.Reads() && !onlyMethodInID || s.inPath.kind.Reads()
}
