//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
)

// pageThroughLabels reads a list for which Gitea sends X-Total-Count, and no Link.
func (r repository) pageThroughLabels(t *testing.T) {
	names := []string{"a", "b", "c", "d", "e"}
	for _, name := range names {
		client.Call[struct{}](t, r.c, "gitea_issue_create_label", r.with(client.Object{"name": name, "color": "#aabbcc"}))
	}

	const wantPages = 3
	var got []string
	pages := 0
	for next := r.with(client.Object{"page": 1, "limit": 2}); next != nil && pages <= wantPages; pages++ {
		page := client.Call[[]struct{ Name string }](t, r.c, "gitea_issue_list_labels", next)
		for _, label := range page.Data {
			got = append(got, label.Name)
		}
		next = page.Next
	}
	if pages != wantPages || !slices.Equal(got, names) {
		t.Errorf("following next gave %q in %d pages, want %q in %d", got, pages, names, wantPages)
	}
}
