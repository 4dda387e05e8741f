package wording_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

func TestNearestFindsTheSameWordsInAnotherOrder(t *testing.T) {
	known := []string{"git_get_tree", "git_get_blob", "git_user_get", "git_blob_get"}
	for name, want := range map[string]string{
		"git_get_user": "git_user_get",
		"git_blob_get": "git_blob_get",
		"git_get_tre":  "git_get_tree",
	} {
		if got := strings.Join(wording.Nearest(name, known, 1), " "); got != want {
			t.Errorf("the nearest to %s is %q, want %s", name, got, want)
		}
	}
}
