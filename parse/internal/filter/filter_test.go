package filter_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/filter"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
)

func operations() []filter.Subject {
	return []filter.Subject{
		{Operation: &spec.Operation{ID: "listPets", Method: "GET", Path: "/pets", Tags: []string{"Pet Store"}}},
		{Operation: &spec.Operation{ID: "dropPet", Method: "DELETE", Path: "/pets/{id}", Deprecated: true}, Toolset: "care"},
		{Operation: &spec.Operation{ID: "delete", Method: "POST", Path: "/bin"}, Name: "t_empty_bin", BareName: "empty_bin"},
	}
}

func TestKeeps(t *testing.T) {
	for _, c := range []struct{ include, exclude, want string }{
		{"", "", "listPets dropPet delete"},
		{"pet_store", "", "listPets"},
		{"tag:pet store", "", "listPets"},
		{"*Pet*", "deprecated", "listPets"},
		{"delete", "", "dropPet delete"},
		{"id:delete", "", "delete"},
		{"method:delete", "", "dropPet"},
		{"/pets/{id}", "", "dropPet"},
		{"", "path:/pets/**", "delete"},
		{"care", "", "dropPet"},
		{"", "toolset:care", "listPets delete"},
		{"t_empty_bin", "", "delete"},
		{"name:empty_*", "", "delete"},
		{"get /**", "", "listPets"},
	} {
		var f filter.Filter
		if c.include != "" {
			f.Include = []string{c.include}
		}
		if c.exclude != "" {
			f.Exclude = []string{c.exclude}
		}
		var kept []string
		for _, op := range operations() {
			if f.Keeps(op) {
				kept = append(kept, op.ID)
			}
		}
		if got := strings.Join(kept, " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestCheck(t *testing.T) {
	err := filter.Filter{Include: []string{"GET", "lsitPets"}, Exclude: []string{"zzzzzzzzzz"}}.Check(operations())
	const want = `--include "lsitPets" matches no operation; did you mean "listPets"?` + "\n" +
		`--exclude "zzzzzzzzzz" matches no operation; a pattern is`
	if err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}
