//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/jupyter"
)

// notebook is a Jupyter notebook, whose cells keep all that they hold.
type notebook struct {
	Cells    []client.Object `json:"cells"`
	Metadata client.Object   `json:"metadata"`
	Format   int             `json:"nbformat"`
	Minor    int             `json:"nbformat_minor"`
}

func markdownCell(id, text string) client.Object {
	return client.Object{"cell_type": "markdown", "id": id, "metadata": client.Object{}, "source": []any{text}}
}

// testJupyterContents meets two faults of Jupyter's document: the root has an empty path, and a notebook is called a string.
func (p product) testJupyterContents(t *testing.T) {
	const path = "work/plan.ipynb"
	original := notebook{
		Cells:    []client.Object{markdownCell("first", "# Plan")},
		Metadata: client.Object{"owner": "a"},
		Format:   4,
		Minor:    5,
	}
	api := jupyter.Start(t)
	api.WriteFile(t, path, toJSON(t, original))
	api.WriteFile(t, "notes.txt", nil)
	server := p.With("serve", api.Document(t), "--base-url", api.URL, "--header", "Authorization: token "+api.Token)
	c := client.Go(t, overStdio(server))

	t.Run("list the root", func(t *testing.T) {
		type folder struct{ Content []struct{ Name string } }
		var names []string
		for _, entry := range readContents[folder](t, c, "").Content {
			names = append(names, entry.Name)
		}
		if slices.Sort(names); !slices.Equal(names, []string{"notes.txt", "work"}) {
			t.Errorf("the root holds %v", names)
		}
	})

	t.Run("edit a notebook", func(t *testing.T) {
		edited := readContents[struct{ Content notebook }](t, c, path).Content
		added := markdownCell("second", "Done.")
		edited.Cells = append(edited.Cells, added)
		arguments := client.Object{"path": path, "type": "notebook", "format": "json", "content": edited}
		client.WantError(t, c, "jupyter_put_api_contents_by_path", arguments, "content: must be a string", "_unchecked")
		arguments["_unchecked"] = true
		client.Call[any](t, c, "jupyter_put_api_contents_by_path", arguments)

		var saved notebook
		content := read(t, filepath.Join(api.Root, path))
		err := json.Unmarshal(content, &saved)
		want := original
		want.Cells = append(want.Cells, added)
		if err != nil || !reflect.DeepEqual(saved, want) {
			t.Errorf("the file holds %s: %v", content, err)
		}
	})
}

// readContents returns a file or a folder, which comes as untyped because the document is wrong about its content.
func readContents[Contents any](t *testing.T, c client.Client, path string) Contents {
	t.Helper()
	return client.Call[Contents](t, c, "jupyter_get_api_contents_by_path", client.Object{"path": path}).Untyped
}
