package setting_test

import (
	"context"
	"errors"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/setting"
)

func TestText(t *testing.T) {
	for message, want := range map[string]string{
		"set --base-url":                    "set Options.BaseURL",
		"--max-reply and --max-request: no": "Options.MaxReply and Options.MaxRequest: no",
		"allow it with --confirm off":       "allow it with Options.Confirm set to ConfirmOff",
		"--confirm must be auto":            "Options.Confirm must be auto",
		"--files-of-another, a--files":      "--files-of-another, a--files",
	} {
		if got := setting.ByOption.Text(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := setting.ByFlag.Text(message); got != message {
			t.Errorf("by flag, %q became %q", message, got)
		}
	}
}

func TestAnErrorKeepsItsCause(t *testing.T) {
	cause := errors.New("the API said --files. The operator can set --files. Then try --files again")
	for _, c := range []struct {
		reword func(error) error
		want   string
	}{
		{setting.ByOption.Error, "the API said Options.Files. The operator can set Options.Files. Then try Options.Files again"},
		{setting.ByOption.Advice, "the API said --files. The operator can set Options.Files. Then try --files again"},
		{setting.ByFlag.Advice, cause.Error()},
	} {
		if got := c.reword(cause); got.Error() != c.want || !errors.Is(got, cause) {
			t.Errorf("got %v, want %s", got, c.want)
		}
		if got := c.reword(nil); got != nil {
			t.Errorf("nil became %v", got)
		}
	}
}

func TestScript(t *testing.T) {
	for ctx, want := range map[context.Context][3]string{
		t.Context():                         {"dry_run", "at_most", "t_run_write"},
		setting.FromRunCommand(t.Context()): {"--dry-run", "--yes or --at-most", "--allow write"},
	} {
		names := setting.ScriptIn(ctx)
		if got := [3]string{names.Argument("dry_run"), names.Consent(), names.Allowing("write", "t_run_write")}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
