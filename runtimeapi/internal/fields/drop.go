package fields

import (
	"context"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// Drop returns data, which is compact JSON, less what is at paths. Unlike Select it reads each path exactly as it is
// written, whatever the data has. At a list, a number stands both for an item and for a key of each item.
// Its only error is that ctx has ended.
func Drop(ctx context.Context, data string, paths []string) (string, error) {
	root := &node{}
	for _, path := range paths {
		root.add(rawjson.SplitPath(path), true)
	}
	root.keepIndexesAsKeys()
	selection, err := walk(ctx, data, root)
	return selection.Data, err
}

// keepIndexesAsKeys makes the children that are numbers apply inside each item of a list too.
func (n *node) keepIndexesAsKeys() {
	n.forEachItem = n
	for _, child := range n.children {
		child.keepIndexesAsKeys()
	}
}
