package verb_test

import (
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
)

func TestLookup(t *testing.T) {
	for _, c := range []struct {
		word      string
		isPlain   bool
		want      verb.Verb
		wantReads bool
	}{
		{"get", true, verb.Verb{Kind: verb.Finds, Action: verb.Get}, true},
		{"watches", false, verb.Verb{Kind: verb.MayRead, AsNoun: verb.Sometimes}, true},
		{"adds", false, verb.Verb{Kind: verb.Adds, Action: verb.Create}, false},
		{"modifies", false, verb.Verb{Kind: verb.Changes, Action: verb.Update}, false},
		{"order", true, verb.Verb{Kind: verb.Changes, AsNoun: verb.Mostly}, false},
		{"send", true, verb.Verb{Kind: verb.Destroys, Action: verb.Create}, false},
		{"deleted", false, verb.Verb{}, false},
	} {
		got := verb.LookupConjugated(c.word)
		if got != c.want || got.Kind.Reads() != c.wantReads {
			t.Errorf("%s is %+v, want %+v", c.word, got, c.want)
		}
		if known := verb.Lookup(c.word).Kind != verb.None; known != c.isPlain {
			t.Errorf("%s is known in its plain form: %t", c.word, known)
		}
	}
}
