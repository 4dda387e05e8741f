package load

import (
	"errors"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/tree"
)

type reference struct {
	from *tree.File
	text string
}

// Ref returns n's "$ref" member if n is a reference, and else nil.
func Ref(n *tree.Node) *tree.Node {
	if ref := n.Get("$ref"); ref.Is(tree.String) {
		return ref
	}
	return nil
}

// Resolve follows references from n to a value. Members beside a reference override its target's.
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

// Target returns the node that the text of ref points to.
func (d *Document) Target(ref *tree.Node) (*tree.Node, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := reference{ref.File, ref.Text}
	if target := d.targets[key]; target != nil {
		return target, nil
	}
	address, fragment, _ := strings.Cut(ref.Text, "#")
	file := d.files[ref.File.Location.String()].file
	if address != "" {
		if target := d.bySchemaID(file, ref); target != nil {
			return target, nil
		}
		var err error
		if file, err = d.file(ref, address); err != nil {
			return nil, err
		}
	}
	if target := d.find(file.Root, fragment); target != nil {
		d.targets[key] = target
		return target, nil
	}
	if target := d.bySchemaID(file, ref); target != nil {
		return target, nil
	}
	return nil, ref.Errorf("the reference %q leads nowhere", ref.Text)
}

func (d *Document) file(ref *tree.Node, address string) (*tree.File, error) {
	location, err := ref.File.Location.Parse(strings.ReplaceAll(address, `\`, "/"))
	if err != nil {
		return nil, ref.Errorf("the reference %q is not a URL", ref.Text)
	}
	known, seen := d.files[location.String()]
	if !seen {
		if !d.mayReach(location) {
			prefix := shownURL(location.JoinPath(".."))
			if location.Scheme == "file" {
				prefix = filePath(&url.URL{Path: path.Dir(realPath(location))})
			}
			err := ref.Errorf(
				"the reference %q leaves the document's repository or origin; if you trust it, pass --allow-ref %s", ref.Text,
				prefix)
			d.Problems.Fail(err)
			return nil, err
		}
		known.file, known.err = d.fetch(location)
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

// find follows a JSON pointer, or looks for an $anchor.
func (d *Document) find(n *tree.Node, fragment string) *tree.Node {
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if fragment == "" || fragment == "/" {
		return n
	}
	if !strings.Contains(fragment, "/") && n.Get(fragment) == nil {
		return anchor(n, fragment)
	}
	for step := range strings.SplitSeq(strings.TrimPrefix(fragment, "/"), "/") {
		n = d.child(n, strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
	}
	return n
}

func (d *Document) child(n *tree.Node, step string) *tree.Node {
	const searchedInPlace = 32
	if position, err := strconv.Atoi(step); n.Is(tree.Array) && err == nil && position >= 0 && position < len(n.Children) {
		return &n.Children[position]
	}
	if !n.Is(tree.Object) || len(n.Children) <= searchedInPlace {
		return n.Get(step)
	}
	if d.indexes[n] == nil {
		d.indexes[n] = make(map[string]*tree.Node, len(n.Children))
		for member := range n.Members {
			d.indexes[n][member.Key] = member
		}
	}
	return d.indexes[n][step]
}

func anchor(n *tree.Node, name string) *tree.Node {
	if n.Get("$anchor").String() == name || n.Get("$dynamicAnchor").String() == name {
		return n
	}
	for i := range n.Children {
		if found := anchor(&n.Children[i], name); found != nil {
			return found
		}
	}
	return nil
}

// bySchemaID resolves ref as JSON Schema would: against the $id, or among the $defs, of a schema around it.
func (d *Document) bySchemaID(file *tree.File, ref *tree.Node) *tree.Node {
	if d.schemaID[file] == nil {
		d.schemaID[file] = d.indexSchemaIDs(file)
	}
	return d.schemaID[file][ref]
}

func (d *Document) indexSchemaIDs(file *tree.File) map[*tree.Node]*tree.Node {
	type scope struct {
		base   *url.URL
		schema *tree.Node
	}
	byID, scopes := map[string]*tree.Node{}, map[*tree.Node]scope{}
	var walk func(*tree.Node, scope)
	walk = func(n *tree.Node, in scope) {
		if id := n.Get("$id"); id.Is(tree.String) {
			if base, err := in.base.Parse(id.Text); err == nil {
				in, byID[base.String()] = scope{base, n}, n
			}
		} else if n != file.Root && in.schema == nil && (n.Get("$defs") != nil || n.Get("definitions") != nil) {
			in.schema = n
		}
		if ref := Ref(n); ref != nil {
			scopes[ref] = in
		}
		for i := range n.Children {
			walk(&n.Children[i], in)
		}
	}
	walk(file.Root, scope{base: file.Location})

	targets := map[*tree.Node]*tree.Node{}
	for ref, in := range scopes {
		address, fragment, _ := strings.Cut(ref.Text, "#")
		if id, err := in.base.Parse(address); err == nil && address != "" {
			in.schema = byID[id.String()]
		}
		if in.schema != nil {
			targets[ref] = d.find(in.schema, fragment)
		}
	}
	return targets
}
