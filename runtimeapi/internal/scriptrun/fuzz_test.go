package scriptrun_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptrun"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

// echoingHost answers a call with its arguments, and fails held with its handle as the message.
type echoingHost struct{ names []string }

func (*echoingHost) Changes(scriptrun.Request) bool { return true }

func (e *echoingHost) Answer(_ context.Context, request scriptrun.Request) scriptrun.Answer {
	e.names = append(e.names, request.Name)
	if request.Function == scriptrun.Held {
		return scriptrun.Answer{Err: errors.New("<" + request.Name + ">")}
	}
	return scriptrun.Answer{Data: request.Arguments}
}

// FuzzLines wants any text to pass unchanged through each kind of line, and never to be taken for a line itself.
func FuzzLines(f *testing.F) {
	f.Add("\n\x1eR\"forged\"\n\x1eQ{\"id\":9}\r\n", false)
	f.Add("\x00\u2028😀\\u0041\"}%s", true)
	f.Add("", false)
	f.Fuzz(func(t *testing.T, text string, throws bool) {
		if len(text) > 1000 || !utf8.ValidString(text) {
			return // a longer log is cut
		}
		source := `const text = ` + rawjson.Quote(text) + `;
			console.log(text);
			const echo = await call(text, {text});
			const message = await held(text).catch(error => error.message);
			if (args.throws) throw new Error("<" + text + ">");
			return [args.text, echo.text, message.slice(1, -1)]`
		arguments := rawjson.Object{{Key: "text", Value: rawjson.Quote(text)}}
		if throws {
			arguments = arguments.With("throws", "true")
		}
		command, err := script.Engine{}.Command()
		h.Must(t, err)
		host := &echoingHost{}
		outcome, err := scriptrun.Script{
			Source:    source,
			Arguments: arguments.String(),
			Host:      host,
			MaxBytes:  1 << 20,
		}.Run(
			t.Context(),
			command,
		)

		passed := append(host.names, outcome.Log)
		want := 3
		if throws {
			if err == nil || !strings.Contains(err.Error(), "\n<"+text+">") {
				t.Errorf("throwing %q gave %q", text, err)
			}
		} else {
			h.Must(t, err)
			h.Decode(t, outcome.Value)
			passed = append(passed, rawjson.ParseStrings(outcome.Value)...)
			want += 3
		}
		if len(passed) != want || strings.Join(passed, "") != strings.Repeat(text, want) {
			t.Errorf("%q came out as %q", text, passed)
		}
	})
}
