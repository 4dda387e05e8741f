package scriptwire_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptwire"
)

func TestReader(t *testing.T) {
	const limit = 10_000
	long := `"` + strings.Repeat("x", 9000) + `"`
	waiting := scriptwire.Line(scriptwire.Waiting, "")
	returned := scriptwire.Line(scriptwire.Returned, "1234")
	for _, c := range []struct {
		name, output, want, stray string
		err                       error
	}{
		{"messages among empty lines", "\n" + waiting + "\n\n" + returned, "W R1234", "", io.EOF},
		{"a message longer than the buffer", scriptwire.Line(scriptwire.Logged, long) + waiting, "L" + long + " W", "", io.EOF},
		{"another package's output", "starting\nno line break" + returned, "R1234", "starting no line break", io.EOF},
		{"a crash", waiting + "fatal error", "W", "fatal error", io.EOF},
		{"a process that is killed as it writes", waiting + returned[:4], "W", "", io.EOF},
		{"a line over the limit", waiting + scriptwire.Line(scriptwire.Returned, long+long), "W", "", scriptwire.ErrTooLong},
	} {
		t.Run(c.name, func(t *testing.T) {
			reader := scriptwire.NewReader(strings.NewReader(c.output), limit)
			var messages []string
			kind, json, err := reader.Next()
			for err == nil {
				messages = append(messages, string(kind)+json)
				kind, json, err = reader.Next()
			}
			if got := strings.Join(messages, " "); got != c.want || reader.Stray() != c.stray || !errors.Is(err, c.err) {
				t.Errorf("got %.50q, with the stray text %q and the error %v", got, reader.Stray(), err)
			}
		})
	}
}

func TestOnlyTheStartOfStrayTextIsKept(t *testing.T) {
	reader := scriptwire.NewReader(strings.NewReader("panic\n"+strings.Repeat("a frame\n", 1000)), 100)
	if _, _, err := reader.Next(); !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	if stray := reader.Stray(); !strings.HasPrefix(stray, "panic a frame") || len(stray) > 400 {
		t.Errorf("kept %d bytes: %.50q", len(stray), stray)
	}
}
