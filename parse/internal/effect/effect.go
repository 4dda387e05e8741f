// Package effect works out what an operation does to the world. Doubt resolves toward caution.
package effect

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Evidence is what is known of an operation.
type Evidence struct {
	Method, Route string
	ID            string
	Summary       string // or else the first sentence of the description
}

// Verdict is an operation's effect.
type Verdict struct {
	Effect   catalog.Effect
	Additive bool
	// LooksLikeRead marks a write whose every verb only reads. Only its author may call it a read.
	LooksLikeRead bool
}

// Judge returns the effect that the evidence supports.
func Judge(e Evidence) Verdict {
	id, summary, segment := e.idWords(), wording.Words(e.Summary), lastSegment(e.Route)
	named, routed := firstVerb(id), edgeVerb(segment)
	said := leadingVerb(summary, named.kind == reads)
	switch e.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, "QUERY", http.MethodTrace:
		return Verdict{Effect: effectOf(safeMethodVerb(said, named, routed))}
	case http.MethodDelete, "PURGE":
		return Verdict{Effect: catalog.Irreversible}
	}

	if said.kind == adds && named.kind == adds {
		routed = sighting{} // "Create a remove token"
	}
	onlyReads := max(said.kind, named.kind) == reads && (routed.kind <= reads || routed.doubtful)
	verbs := []sighting{said, named, routed}
	destructive := slices.ContainsFunc(verbs, func(s sighting) bool { return s.kind == destroys && !s.doubtful }) ||
		!onlyReads && (e.writesMoney(id) || destroysLater(id, summary) || doubtfullyDestroys(verbs) || e.sendsMessage(segment))
	if destructive {
		return Verdict{Effect: catalog.Irreversible}
	}
	return Verdict{
		Effect:        catalog.Write,
		Additive:      onlyAdds(e.Method, verbs, slices.Concat(id, summary)),
		LooksLikeRead: onlyReads && e.Method == http.MethodPost,
	}
}

// sighting is a verb found in one place. A doubtful one may be a noun there.
type sighting struct {
	kind     verb
	doubtful bool
	word     string
}

func effectOf(kind verb) catalog.Effect {
	switch kind {
	case destroys:
		return catalog.Irreversible
	case adds, changes:
		return catalog.Write
	}
	return catalog.Read
}

// safeMethodVerb trusts the method unless a leading verb says otherwise. A noun-like one counts only if no source says that it reads.
func safeMethodVerb(said, named, routed sighting) verb {
	saysRead := said.kind == reads || named.kind == reads
	kind := reads
	for _, s := range []sighting{said, named} {
		if !s.doubtful || !saysRead && (said.kind == none && said.word == "" || said.kind == named.kind) {
			kind = max(kind, s.kind)
		}
	}
	if !routed.doubtful && (!saysRead || kind > reads) {
		kind = max(kind, routed.kind)
	}
	return kind
}

// idWords leaves out the method that generators put in an id, as in GET_DeleteQueue and deleteUsingGET.
func (e Evidence) idWords() []string {
	words, method := wording.Words(e.ID), strings.ToLower(e.Method)
	if n := len(words); n > 2 && words[n-2] == "using" {
		words = words[:n-2]
	}
	if len(words) < 2 || words[0] != method {
		return words
	}
	route := strings.Join(wording.Words(e.Route), "")
	fromPath := !slices.ContainsFunc(words[1:], func(word string) bool { return word != "by" && !strings.Contains(route, word) })
	if strings.HasPrefix(e.ID, e.Method) || method == "post" {
		return words[1:]
	}
	if fromPath {
		return nil // it says no more than the path does
	}
	return words
}

// leadingVerb reads a summary. Where the id says that the operation reads, only an article proves a noun-like word a verb.
func leadingVerb(summary []string, idReads bool) sighting {
	// "This endpoint lets you delete…", "Permanently deletes…", "Bulk update…"
	start := slices.IndexFunc(summary, func(word string) bool {
		return !strings.HasSuffix(word, "ly") && !slices.Contains([]string{
			"this", "endpoint", "method", "operation", "call", "api", "will", "allows", "lets", "you", "to", "use",
			"used", "is", "bulk", "batch", "force", "deprecated", "beta",
		}, word) || word == "apply"
	})
	if start < 0 {
		return sighting{}
	}
	kind, alsoNoun := conjugated(summary[start])
	rest := summary[start+1:]
	if len(rest) > 1 && rest[0] == "or" || len(rest) > 1 && rest[0] == "and" {
		other, _ := conjugated(rest[1])
		kind, alsoNoun = max(kind, other), false // "Get or create"
	}
	nounLike := len(rest) == 0 || !isArticle(rest[0]) && (idReads || slices.ContainsFunc(rest[:min(2, len(rest))], describesState))
	return sighting{kind, alsoNoun && nounLike, summary[start]}
}

// firstVerb skips the resource that many ids start with, as in "transfers_list" and "merge_requests/get".
func firstVerb(id []string) sighting {
	var first sighting
	for i, word := range id {
		kind, alsoNoun := classify(word)
		switch {
		case kind == none:
		case kind == reads && i+2 < len(id) && (id[i+1] == "or" || id[i+1] == "and"):
			other, _ := classify(id[i+2])
			return sighting{max(kind, other), false, word}
		case !alsoNoun:
			// In WriteOff_Get, the verb that comes later is the real one.
			return sighting{kind, kind != reads && slices.Contains(id[i+1:], "get") && !slices.Contains(id, "and"), word}
		case first.kind == none && (i+1 == len(id) || !describesState(id[i+1])):
			first = sighting{kind, true, word}
		}
	}
	return first
}

// lastSegment returns the words of the last segment that is not only a parameter.
func lastSegment(route string) []string {
	for _, segment := range slices.Backward(strings.Split(route, "/")) {
		literal := segment[strings.LastIndexByte(segment, '}')+1:]
		words := slices.DeleteFunc(wording.Words(literal), func(word string) bool {
			return slices.Contains([]string{"json", "xml", "php", "do", "aspx", "cgi"}, word)
		})
		if len(words) > 0 {
			return words
		}
	}
	return nil
}

// edgeVerb looks at both ends of a segment, as in "deleteUser" and "auth.revoke".
func edgeVerb(segment []string) sighting {
	found := firstVerb(segment)
	if found.kind == none || found.word == segment[0] || found.word == segment[len(segment)-1] ||
		!found.doubtful {
		return found
	}
	return sighting{}
}

// doubtfullyDestroys reports whether "merge", "transfer" or the like is the only verb, and so no noun.
func doubtfullyDestroys(verbs []sighting) bool {
	return verbs[1].kind == destroys && verbs[2].kind == destroys ||
		slices.ContainsFunc(verbs, func(s sighting) bool { return s.kind == destroys }) &&
			!slices.ContainsFunc(verbs[:2], func(s sighting) bool {
				return s.kind == adds || s.kind == changes && (!s.doubtful || s.word == "update")
			})
}

// destroysLater finds a second verb, as in "cancel and delete".
func destroysLater(phrases ...[]string) bool {
	for _, words := range phrases {
		for i := 1; i+1 < len(words); i++ {
			if kind, alsoNoun := conjugated(words[i+1]); (words[i] == "and" || words[i] == "or") && kind == destroys && !alsoNoun {
				return true
			}
		}
	}
	return false
}

func (e Evidence) writesMoney(id []string) bool {
	phrases := [][]string{id}
	for segment := range strings.SplitSeq(e.Route, "/") {
		if !strings.HasPrefix(segment, "{") {
			phrases = append(phrases, wording.Words(segment))
		}
	}
	for _, words := range phrases {
		for i, word := range words {
			if movesMoney(word, strings.Join(words[i+1:min(i+2, len(words))], "")) {
				return true
			}
		}
	}
	return false
}

func (e Evidence) sendsMessage(segment []string) bool {
	return e.Method == http.MethodPost && len(segment) == 1 && !strings.Contains(path.Base(e.Route), "{") &&
		slices.Contains([]string{"sms", "mms", "fax", "faxes", "calls"}, segment[0])
}

func onlyAdds(method string, verbs []sighting, words []string) bool {
	adding := slices.IndexFunc(verbs, func(s sighting) bool { return s.kind == adds })
	if adding < 0 || slices.ContainsFunc(verbs[:2], func(s sighting) bool { return s.kind > adds && !s.doubtful }) {
		return false
	}
	overwrites := slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{
			"update", "replace", "upsert", "overwrite", "modify", "modifie", "edit",
		}, strings.TrimSuffix(word, "s"))
	})
	// A PUT that creates also replaces what was there.
	return !overwrites && (method == http.MethodPost || strings.HasPrefix(verbs[adding].word, "add"))
}
