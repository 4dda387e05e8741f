package effect

import (
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// sources holds the words of an operation's id, summary and path, and the main verb of each.
type sources struct {
	Evidence
	id, summary phrase
	// segments are the path's literal segments. The action in a query such as ?action=delete is the last of them.
	segments []phrase
	// endsInVariable says that a variable follows the last literal segment, which then probably names a collection.
	endsInVariable          bool
	inID, inSummary, inPath match
}

func readSources(e Evidence) *sources {
	s := &sources{Evidence: e}
	s.readPath()
	s.inPath = s.lastSegment().segmentVerb()
	s.readID()
	if s.summaryIsAnothers() {
		s.Summary = ""
		s.Description = ""
	}
	s.summary = wording.Words(s.Summary)
	s.inSummary = s.summary.leadingVerb(s.inID.kind.Reads())
	return s
}

func (s *sources) lastSegment() phrase {
	if len(s.segments) == 0 {
		return nil
	}
	return s.segments[len(s.segments)-1]
}

func (s *sources) readPath() {
	route, query, _ := strings.Cut(strings.Replace(s.Path, "#", "?", 1), "?")
	for _, segment := range pathtemplate.Segments(route) {
		literal := pathtemplate.Fill(segment.Text, nil, func(string) string { return " " })
		if words := slices.DeleteFunc(wording.Words(literal), isFileExtension); len(words) > 0 {
			s.segments = append(s.segments, words)
			s.endsInVariable = segment.HasVariable && segment.Suffix == ""
		} else if segment.HasVariable {
			s.endsInVariable = true
		}
	}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return strings.ContainsRune("&?#", r) }) {
		key, value, _ := strings.Cut(pair, "=")
		switch {
		case pathtemplate.Variables(pair) != nil:
		case namesActionKey(strings.ToLower(key)):
			s.segments = append(s.segments, wording.Words(value))
			s.endsInVariable = false
		default:
			s.segments = slices.Insert(s.segments, 0, wording.Words(pair))
		}
	}
}

// readID sets id and inID. It leaves out the method that generators put in an id, as in GET_DeleteQueue and deleteUsingGET.
func (s *sources) readID() {
	s.id = wording.Words(s.ID)
	method := strings.ToLower(s.Method)
	if n := len(s.id); n > 2 && s.id[n-2] == "using" {
		s.id = s.id[:n-2]
	}
	switch {
	case len(s.id) < 2 || s.id[0] != method:
	case strings.HasPrefix(s.ID, s.Method) || method == "post":
		s.id = s.id[1:]
	case s.repeatsPath(s.id[1:]):
		s.id = nil
	}
	s.inID = s.id.mainVerb()
	if action := actionPart(s.ID).mainVerb(); s.inID.kind.Reads() && action.kind.Writes() {
		s.inID = action
	}
}

// repeatsPath reports whether words say no more than the path does, as in an id that a generator made from it.
func (s *sources) repeatsPath(words phrase) bool {
	// Generators split a path's words in different places, so its letters are compared.
	letters := strings.Join(wording.Words(s.Path), "")
	return !slices.ContainsFunc(words, func(word string) bool { return word != "by" && !strings.Contains(letters, word) })
}

// actionPart returns the action of an id that names a resource first, as PriceList_Delete and search.indexes.delete do.
// It returns nil for any other id, and where the first part has a verb such as "get".
func actionPart(id string) phrase {
	separators := "./:"
	if strings.ContainsFunc(id, unicode.IsUpper) && strings.ContainsFunc(id, unicode.IsLower) {
		separators += "_-"
	}
	cut := strings.LastIndexAny(id, separators)
	if cut < 0 {
		return nil
	}
	action := phrase(wording.Words(id[cut:]))
	if isOnlyReadVerb(phrase(wording.Words(id[:cut])).mainVerb().word) {
		return nil
	}
	asNoun := verb.Lookup(action.at(0)).AsNoun
	isPlainVerb := asNoun == verb.Never || asNoun == verb.Sometimes && len(action) == 1
	if isPlainVerb && action.mainVerb().word == action.at(0) {
		return action
	}
	return nil
}

// summaryIsAnothers reports whether the summary is about another method of the path: one with a stronger verb in its id.
func (s *sources) summaryIsAnothers() bool {
	return s.inID.kind != verb.None && slices.ContainsFunc(s.SameSummary, func(id string) bool {
		other := phrase(wording.Words(id)).mainVerb()
		isMethod := other.word == "post" || other.word == "put" || other.word == "patch"
		return other.kind.Writes() && other.kind > s.inID.kind && !isMethod
	})
}

// saysRead reports whether the main verb of the id or of the summary reads.
func (s *sources) saysRead() bool { return s.inID.kind.Reads() || s.inSummary.kind.Reads() }

// idAndPath returns the id and each literal segment.
func (s *sources) idAndPath() []phrase { return append([]phrase{s.id}, s.segments...) }

// warnsOfNoUndo reports whether the summary or the description says that the operation cannot be undone.
// Where the verbs only read, the sentence must plainly be about this operation.
func (s *sources) warnsOfNoUndo(verbsOnlyRead bool) bool {
	if !wording.SaysIrreversible(s.Description) {
		return false
	}
	return slices.ContainsFunc(wording.Sentences(s.Description), func(sentence string) bool {
		aboutThis := wording.ContainsWords(sentence, "this action", "this operation", "this call", "this cannot", "this can", "this is")
		return wording.SaysIrreversible(sentence) && (aboutThis || !verbsOnlyRead)
	})
}
