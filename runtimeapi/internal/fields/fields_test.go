package fields_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/fields"
)

const shelf = `{"items":[{"id":1,"log":"a","tags":[]},{"id":2,"log":"b","tags":null},{"id":3,"log":"c"}],"total":3}`

func TestSelect(t *testing.T) {
	for _, c := range []struct{ name, data, paths, want, unmatched string }{
		{"through a list", shelf, "items.id total", `{"items":[{"id":1},{"id":2},{"id":3}],"total":3}`, ""},
		{"one item", shelf, "items[1].log", `{"items":[{"log":"b"}]}`, ""},
		{"one item and all", shelf, "items.1.log items[].id", `{"items":[{"id":1},{"id":2,"log":"b"},{"id":3}]}`, ""},
		{"any key", `{"a":{"n":1,"m":2},"b":{"n":3}}`, "*.n", `{"a":{"n":1},"b":{"n":3}}`, ""},
		{"a miss", shelf, "total items.title items.id.x", `{"items":[{},{},{}],"total":3}`, "items.title items.id.x"},
		{"through nothing", `{"a":[],"b":null}`, "a.x b.y.z", `{"a":[],"b":null}`, ""},
		{"from the envelope", `[{"a":1,"b":2}]`, "data.a", `[{"a":1}]`, ""},
		{"a real data", `{"data":{"a":1},"a":2}`, "data.a", `{"data":{"a":1}}`, ""},
		{"as in jq", `{"a":1,"b":2}`, ".a", `{"a":1}`, ""},
		{"odd keys", `{"a.b":1,"c[0]":2,"-d":3,"e":4}`, "a.b c[0] -d", `{"a.b":1,"c[0]":2,"-d":3}`, ""},
		{"an index is no key of an item", `[{"0":"x"},{"0":"y"}]`, "0", `[{"0":"x"}]`, ""},
		{"leaving out", shelf, "-items.log -items.tags", `{"items":[{"id":1},{"id":2},{"id":3}],"total":3}`, ""},
		{"keeping and leaving out", shelf, "items -items.0 -items.tags", `{"items":[{"id":2,"log":"b"},{"id":3,"log":"c"}]}`, ""},
		{"all but one", `{"a":1,"b":2}`, "* -a -c", `{"b":2}`, "-c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := fields.Select(t.Context(), c.data, strings.Fields(c.paths))
			h.Must(t, err)
			if got.Data != c.want || strings.Join(got.Unmatched, " ") != c.unmatched || got.KeptNothing {
				t.Errorf("got %+v, want %s without %q", got, c.want, c.unmatched)
			}
		})
	}
}

func TestKeptNothing(t *testing.T) {
	got, err := fields.Select(t.Context(), shelf, []string{"title", "-total"})
	if err != nil || !got.KeptNothing {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWholePathCountsTheItemsThatWereDropped(t *testing.T) {
	got, err := fields.Select(t.Context(), `{"a":[[0],[1,{"log":"x"}],[2]]}`, []string{"a.1.1", "a.2"})
	h.Must(t, err)
	for path, want := range map[string]string{"a 0 0 log": "a.1.1.log", "a 1 0": "a.2.0", "a": "a"} {
		if whole := got.WholePath(strings.Fields(path)); whole != want {
			t.Errorf("%s is %s, want %s", path, whole, want)
		}
	}
}

func TestManyPaths(t *testing.T) {
	paths := []string{"id"}
	for i := range 20000 {
		paths = append(paths, "field"+strconv.Itoa(i))
	}
	data := "[" + strings.Repeat(`{"id":1,"name":"a"},`, 20000) + "{}]"
	got, err := fields.Select(t.Context(), data, paths)
	if err != nil || len(got.Unmatched) != 20000 || strings.Contains(got.Data, "name") {
		t.Errorf("%d paths are unmatched: %v", len(got.Unmatched), err)
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fields.Select(ended, data, paths); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context had ended", err)
	}
}
