//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// testInspector fails on the portability problems that Inspector calls errors, and logs the count of its warnings.
func (p product) testInspector(t *testing.T) {
	tally := regexp.MustCompile(`\d+ warnings? across.*`)
	for _, document := range corpusDocuments(t) {
		t.Run(filepath.Base(document), func(t *testing.T) {
			t.Parallel()
			inspector := process.New(t, npmPrograms+"mcp-inspector", "--cli", overHTTP(t, p.serveDirect(t, document)).URL,
				"--protocol-era", "modern", "--method", "tools/list", "--strict", "--format", "json")
			inspector.Env = []string{"HOME=" + t.TempDir()}
			output, warnings := inspector.Run(t)
			t.Log(cmp.Or(tally.FindString(warnings), "no warnings"))
			var report struct {
				Result struct{ Tools []struct{} }
			}
			if err := json.Unmarshal([]byte(output), &report); err != nil || len(report.Result.Tools) == 0 {
				t.Errorf("Inspector saw no tools in %.500q: %v", output, err)
			}
		})
	}
}

// testLargeLists uses the client that drops a whole list for one bad schema, or for its size.
func (p product) testLargeLists(t *testing.T) {
	for _, document := range []string{corpus + "stripe.yaml", "node_modules/@octokit/openapi/generated/api.github.com.json"} {
		operations := countOperations(t, read(t, document))
		eachTransport(t, filepath.Base(document), p.serveDirect(t, document), func(t *testing.T, endpoint client.Endpoint) {
			wantTools(t, client.V1.Connect(t, endpoint), operations)
		})
	}
}

// ownTools is the number of tools that a server adds for operations of every effect: _more, and three for scripts.
const ownTools = 4

// wantTools expects a tool for each operation, and the server's own.
func wantTools(t *testing.T, c client.Client, operations int) {
	t.Helper()
	if names := slices.Compact(client.Tools(t, c)); len(names) != operations+ownTools {
		t.Errorf("%d tools for %d operations", len(names), operations)
	}
}

// countOperations counts for itself, so as not to take the product's word.
func countOperations(t *testing.T, content []byte) (count int) {
	t.Helper()
	var document struct {
		Paths map[string]map[string]yaml.Node
	}
	if err := yaml.Unmarshal(content, &document); err != nil {
		t.Fatal(err)
	}
	methods := []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}
	for _, item := range document.Paths {
		for key := range item {
			if slices.Contains(methods, key) {
				count++
			}
		}
	}
	return count
}
