package source

import "testing"

func TestTableName(t *testing.T) {
	for toolset, want := range map[string]string{"pull_requests": "toolsPullRequests", "a1": "toolsA1", "a_1": "toolsA_1", "a_9": "toolsA_9"} {
		if got := tableName(toolset); got != want {
			t.Errorf("%s: got %s, want %s", toolset, got, want)
		}
	}
}
