// Package fields keeps or drops parts of JSON by dotted paths, as the argument _fields asks.
package fields

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// Selection is what some paths leave of some data.
type Selection struct {
	Data string
	// Unmatched are the paths that name nothing in the data.
	Unmatched []string
	// KeptNothing says that there were paths to keep, and none of them matched.
	KeptNothing bool

	// keptItems has the indexes that are left of each list that lost items, by the list's path in the whole data.
	keptItems map[string][]int
}

// Select applies paths to data, which is compact JSON. Its only error is that ctx has ended.
//
// A path such as items.id passes through lists, items.3.id picks one item, and * stands for any key.
// A path that starts with a minus sign is left out. If all do, everything else is kept.
func Select(ctx context.Context, data string, paths []string) (Selection, error) {
	start := newStart(gjson.Parse(data))
	root := &node{}
	ends := make([]*node, len(paths))
	for i, path := range paths {
		ends[i] = root.add(start.read(path))
	}

	selection, err := walk(ctx, data, root)
	if err != nil {
		return Selection{}, err
	}
	selection.KeptNothing = root.wantsValue()
	for i, end := range ends {
		if !end.matched {
			selection.Unmatched = append(selection.Unmatched, paths[i])
		} else if end.keeps {
			selection.KeptNothing = false
		}
	}
	return selection, nil
}

// WholePath returns the dotted path in the whole data of what is at path in the Selection.
// The two differ where a list has lost items.
func (s Selection) WholePath(path []string) string {
	whole := slices.Clone(path)
	for i, step := range path {
		kept := s.keptItems[pathKey(whole[:i])]
		if index, err := strconv.Atoi(step); err == nil && kept != nil {
			whole[i] = strconv.Itoa(kept[index])
		}
	}
	return strings.Join(whole, ".")
}

func pathKey(path []string) string { return rawjson.Strings(path) }

// start knows the keys at the top of the data, which decide how the start of a path is read.
type start struct {
	data gjson.Result
	keys map[string]bool // nil until needed
}

func newStart(data gjson.Result) *start {
	if data.IsArray() {
		data = data.Get("0")
	}
	return &start{data: data}
}

func (s *start) has(key string) bool {
	if s.keys == nil {
		s.keys = map[string]bool{}
		for name := range s.data.All() {
			s.keys[name.Str] = true
		}
	}
	return s.keys[key]
}

// read returns the steps of a path, and whether it is one to leave out.
func (s *start) read(path string) (steps []string, drops bool) {
	if path == rawjson.AnyKey {
		return nil, false
	}
	steps = rawjson.SplitPath(path)
	if strings.HasPrefix(path, "-") && !s.has(steps[0]) {
		drops = true
		steps = rawjson.SplitPath(path[len("-"):])
	}
	// Models often start at the envelope, or with a dot as in jq.
	needless := steps[0] == "data" || steps[0] == ""
	if needless && len(steps) > 1 && !s.has(steps[0]) {
		steps = steps[1:]
	}
	return steps, drops
}
