package load

import (
	"cmp"
	"strings"

	"github.com/speakeasy-api/openapi/overlay"
	"gopkg.in/yaml.v3"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// applyOverlay applies an OpenAPI Overlay to the root file.
func (d *Document) applyOverlay(source *tree.Node) error {
	if source.Get("overlay") == nil || !source.Get("actions").Is(tree.Array) {
		return source.Errorf("this is not an OpenAPI Overlay: it needs overlay and actions")
	}
	e, err := newEditor(d, dialectOf(source))
	if err != nil {
		return err
	}
	for action := range source.Get("actions").Items {
		if err := d.applyAction(e, action); err != nil {
			return err
		}
	}
	edited, err := e.toTree(e.root, 0)
	if err != nil {
		return err
	}
	*d.Root = edited
	clear(d.targets)
	clear(d.indexes)
	clear(d.anchors)
	clear(d.schemaTargets)
	return nil
}

// applyAction does the first that an action has of remove, update and copy.
func (d *Document) applyAction(e *editor, action *tree.Node) error {
	path := cmp.Or(action.Get("target"), action)
	targets, err := e.query(path)
	if err != nil {
		return err
	}
	if len(targets) == 0 {
		d.Problems.Warn(path.Errorf("the target %s matches nothing", path.Text), "the action has no effect")
		return nil
	}

	if action.Get("remove").True() {
		e.remove(targets)
		return nil
	}
	e.hasNewKeys = e.hasNewKeys || strings.HasSuffix(path.Text, "~")
	switch {
	case action.Get("update") != nil:
		// One of the copies was counted when the overlay was read.
		return d.update(e, targets, action.Get("update"), len(targets)-1, path.Position())
	case action.Get("copy").String() != "":
		return d.copyTo(e, targets, action.Get("copy"))
	}
	return nil
}

// copyTo updates targets with the one value that path selects.
func (d *Document) copyTo(e *editor, targets []*yaml.Node, path *tree.Node) error {
	sources, err := e.query(path)
	switch {
	case err != nil:
		return err
	case len(sources) == 0:
		d.Problems.Warn(path.Errorf("the copy %s matches nothing", path.Text), "the action has no effect")
		return nil
	case len(sources) > 1:
		return path.Errorf("the copy %s matches %d values, and must match one", path.Text, len(sources))
	}
	value, err := e.toTree(sources[0], 0)
	if err != nil {
		return err
	}
	return d.update(e, targets, &value, len(targets), path.Position())
}

// update counts some copies of value against the limits, before it merges value into each target.
func (d *Document) update(e *editor, targets []*yaml.Node, value *tree.Node, copies int, at tree.Position) error {
	size := value.Size()
	for range copies {
		if err := d.budget.AddCopy(size, at); err != nil {
			return err
		}
	}
	for _, target := range targets {
		e.update(target, value)
	}
	return e.checkSize()
}

// query returns the nodes that the JSONPath in source selects.
func (e *editor) query(source *tree.Node) ([]*yaml.Node, error) {
	path := parseJSONPath(source.Text, e.dialect)
	if path.readings == nil {
		return nil, source.Errorf("the %s %q is not a JSONPath", cmp.Or(source.Key, "target"), source.Text)
	}
	roots := e.narrow(source.Text)
	return path.query(roots), e.checkSize()
}

// dialectOf returns the dialect that an overlay names, or that its version requires.
func dialectOf(source *tree.Node) dialect {
	switch named := source.Get("x-speakeasy-jsonpath").String(); {
	case named == overlay.JSONPathLegacy:
		return olderDialect
	case named == overlay.JSONPathRFC9535, source.Get("overlay").Text >= overlay.Version110:
		return standardDialect
	}
	return eitherDialect
}
