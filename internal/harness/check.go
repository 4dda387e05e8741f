package harness

import (
	"strings"
	"testing"
)

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test for each piece that text lacks. A piece that starts with "!" must be absent.
func Contains(t testing.TB, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if wanted, absent := strings.CutPrefix(piece, "!"); strings.Contains(text, wanted) == absent {
			t.Errorf("want %q in: %.1500s", piece, text)
		}
	}
}
