package load

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

type reference struct {
	from *tree.File
	text string
}

// Ref returns n's "$ref" member if n is a reference, and else nil.
func Ref(n *tree.Node) *tree.Node {
	if ref := n.Get("$ref"); ref.Is(tree.String) || ref.Is(tree.Null) {
		return ref
	}
	return nil
}

// Resolve follows references from n to a value. Members beside a reference override its target's.
// A node that is no reference, or nil, is returned as it is. Any error is a *tree.Error.
func (d *Document) Resolve(n *tree.Node) (*tree.Node, error) {
	start := Ref(n)
	for depth := 0; Ref(n) != nil; depth++ {
		if depth > MaxRefDepth {
			return nil, start.Errorf("the reference %q is a loop, or leads through more than %d others, which is the limit",
				start.Text, MaxRefDepth)
		}
		target, err := d.Target(Ref(n))
		if err != nil {
			return nil, err
		}
		if len(n.Children) > 1 && target.Is(tree.Object) {
			target = n.Over(target, "$ref")
		}
		n = target
	}
	return n, nil
}

// Optional is Resolve for what the tools can do without: a broken reference is an absent value.
func (d *Document) Optional(n *tree.Node) *tree.Node {
	resolved, _ := d.Resolve(n)
	return resolved
}

// Target returns the node that ref, a result of Ref, points to. That node may be another reference.
func (d *Document) Target(ref *tree.Node) (*tree.Node, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.target(ref)
}

func (d *Document) target(ref *tree.Node) (*tree.Node, error) {
	if ref.Is(tree.Null) {
		return nil, ref.Errorf("the reference is empty; in YAML it needs quotes, as # starts a comment")
	}
	key := reference{ref.File, ref.Text}
	target, tried := d.targets[key]
	if target != nil {
		return target, nil
	}
	address, fragment, _ := strings.Cut(ref.Text, "#")
	file := d.files[ref.File.Location.String()].file
	if address != "" {
		// Early Swagger tools wrote a definition's bare name.
		if target = cmp.Or(d.bySchemaID(file, ref), d.child(d.Root.Get("definitions"), ref.Text)); target != nil {
			return target, nil
		}
		var err error
		if file, err = d.file(file, ref, address); err != nil {
			return nil, err
		}
	}
	if !tried {
		d.targets[key] = nil // ends a pointer that leads through itself
		target = d.find(file.Root, fragment, d.childThroughRefs)
		d.targets[key] = target
	}
	if target == nil {
		target = d.bySchemaID(file, ref)
	}
	if target == nil && address == "" {
		target = d.find(d.Root, fragment, d.child) // a part that was written as if it were still in the root file
	}
	if target == nil {
		return nil, ref.Errorf("the reference %q leads nowhere", ref.Text)
	}
	return target, nil
}

// file returns the file at the address in ref, a reference in from. It reads each file only once.
func (d *Document) file(from *tree.File, ref *tree.Node, address string) (*tree.File, error) {
	location, err := d.locateFrom(from, strings.ReplaceAll(address, `\`, "/"))
	if err != nil {
		return nil, ref.Errorf("the reference %q is not a URL", ref.Text)
	}
	known, seen := d.files[location.String()]
	if !seen {
		if !d.mayReach(location) {
			err := ref.Errorf("the reference %q leaves the document's repository or origin; if you trust it, pass --allow-ref %s",
				ref.Text, folderOf(location))
			d.Problems.Fail(err)
			return nil, err
		}
		known.file, known.err = d.fetch(location)
		if err := d.budget.Err(); err != nil {
			d.Problems.Fail(err) // even if the tools could do without this file
		}
		d.files[location.String()] = known
		if known.err == nil && d.files[known.file.Location.String()].file == nil {
			d.files[known.file.Location.String()] = known // it was redirected
		}
	}
	if known.err != nil && !errors.As(known.err, new(*tree.Error)) {
		return nil, ref.Errorf("the reference %q cannot be read: %v", ref.Text, known.err)
	}
	return known.file, known.err
}

// folderOf returns the folder or URL prefix that a user would allow, to reach location.
func folderOf(location *url.URL) string {
	if location.Scheme == "file" {
		return filePath(&url.URL{Path: path.Dir(realPath(location))})
	}
	return shownURL(location.JoinPath(".."))
}
