package route_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/route"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestConflictingPaths(t *testing.T) {
	var table route.Table
	for _, path := range []string{"/users/{id}", "/users/me", "/users/{id}.json", "/users/{id}/keys", "/users/me/keys", "/users/me/keys/all"} {
		table.Add("GET", path)
	}
	table.Add("PUT", "/users/self")
	for _, c := range []struct {
		path         string
		takesSlashes bool
		want         string
	}{
		{"/users/me", false, ""},
		{"/users/{id}", false, "/users/me /users/{id}.json"},
		{"/users/{id}.json", false, "/users/me"},
		{"/users/{id}/keys", false, "/users/me/keys"},
		{"/users/{id}", true, "/users/me /users/me/keys /users/me/keys/all /users/{id}.json /users/{id}/keys"},
	} {
		id := catalog.Argument{Name: "id", In: catalog.Path, Encoding: catalog.Encoding{Slashes: c.takesSlashes}}
		op := &catalog.Operation{Method: "GET", Path: c.path, Arguments: []catalog.Argument{id}}
		if got := strings.Join(table.ConflictingPaths(op), " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
