package main

import (
	"strings"
	"testing"
)

func TestHelpOnHelp(t *testing.T) {
	for _, line := range []string{"help help", "help --help", "-h -h"} {
		var out strings.Builder
		if code := run(t.Context(), strings.Fields(line), streams{out: &out, err: &out}); code != 0 || out.String() != help {
			t.Errorf("%s: exit %d, %s", line, code, &out)
		}
	}
}
