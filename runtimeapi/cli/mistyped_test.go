package cli

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestMistypedFlags(t *testing.T) {
	for line, want := range map[string]string{
		"--otu x":            "unknown flag: --otu; did you mean --out?",
		"--ou x":             "unknown flag: --ou; did you mean --out?",
		"--readonly":         "unknown flag: --readonly; did you mean --read-only?",
		"-out x":             "unknown flag: -out; did you mean --out?",
		"-out=x":             "unknown flag: -out; did you mean --out?",
		"-output x":          "unknown flag: -output; did you mean --out?",
		"--read-only -out":   "unknown flag: -out; did you mean --out?",
		"-readonly":          "unknown shorthand flag: 'r' in -readonly; did you mean --read-only?",
		"--zzzzzz":           "unknown flag: --zzzzzz",
		"-o -out":            "<nil>",
		"--out -out":         "<nil>",
		"-oserver - -- -out": "<nil>",
	} {
		flags := NewFlagSet()
		flags.StringP("out", "o", "", "")
		flags.Bool("read-only", false, "")
		if got := fmt.Sprint(Parse(flags, strings.Fields(line), "", io.Discard)); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}
