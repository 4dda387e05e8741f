package load

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// An overlay may have an action for each of thousands of operations, and the library would search all of them each time.
// So it is given, in place of the document, only the branches in which the target can match.

const namePattern = `\.([^\s.\[\]*~'"\\]+)|\['([^'\\]*)'\]|\["([^"\\]*)"\]`

var (
	leadingName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:` + namePattern + `)`)
	})
	// equalityFilter matches names and wildcards, and then a filter that compares one member with a string.
	equalityFilter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\$(?:\.?(?:` + namePattern + `|\.\*)|\[\*\]|\.\.)*` +
			`\[\?\(?\s*@(?:\.(?P<key>[\w-]+)|\['(?P<key>[^'\\]*)'\])\s*==\s*(?:'(?P<value>[^'\\]*)'|"(?P<value>[^"\\]*)")\s*\)?\]`)
	})
)

// narrow returns roots under which a JSONPath selects the same nodes as in the whole document.
func (e *editor) narrow(path string) []*yaml.Node {
	looksOutside := strings.ContainsAny(strings.TrimPrefix(quoted().ReplaceAllString(path, ""), "$"), "$~")
	if looksOutside || e.hasNewKeys {
		e.openAll(e.root)
		return []*yaml.Node{e.root}
	}
	start, depth, rest := e.followNames(strings.TrimPrefix(path, "$"))
	if start == nil {
		return nil
	}
	if rest != "" {
		e.openAll(start)
	}
	const pathItemDepth = 2
	if key, value, found := equality(path); found && depth < pathItemDepth {
		if holders, isIndexed := e.holders(key, value); isIndexed {
			return e.branches(holders)
		}
	}
	return e.branches([]*yaml.Node{start})
}

// followNames returns the node that the plain names at the start of path lead to, or nil, how many they are, and what follows them.
func (e *editor) followNames(path string) (node *yaml.Node, depth int, rest string) {
	for node = e.root; node != nil; depth++ {
		match := leadingName().FindStringSubmatch(path)
		if match == nil {
			break
		}
		after := path[len(match[0]):]
		if after != "" && after[0] != '.' && after[0] != '[' {
			break // the name goes on
		}
		path = after
		node = e.member(node, match[1]+match[2]+match[3])
	}
	return node, depth, path
}

// equality returns the member and the string that a path's first filter compares, if it does only that.
func equality(path string) (key, value string, found bool) {
	match := equalityFilter().FindStringSubmatch(path)
	for i, text := range match {
		switch equalityFilter().SubexpNames()[i] {
		case "key":
			key += text
		case "value":
			value += text
		}
	}
	return key, value, match != nil
}

// valueIndex finds the members with one key by their text.
type valueIndex struct {
	origins map[string][]int // indexes into editor.origins
	read    int              // how many of those it has seen
}

// holders returns the objects that have, or once had, a member with a key and a value. Only the first few keys are indexed.
func (e *editor) holders(key, value string) (objects []*yaml.Node, isIndexed bool) {
	const mostIndexes = 8
	index := e.values[key]
	if index == nil {
		if len(e.values) == mostIndexes {
			return nil, false
		}
		index = &valueIndex{origins: map[string][]int{}}
		e.values[key] = index
	}
	for ; index.read < len(e.origins); index.read++ {
		if origin := e.origins[index.read]; origin.Key == key && origin.Scalar() {
			index.origins[origin.Text] = append(index.origins[origin.Text], index.read)
		}
	}
	for _, origin := range index.origins[value] {
		objects = append(objects, e.parents[origin])
	}
	return objects, true
}

// branches returns, for each node that is still in the document, a copy of the root that leads only to that node.
func (e *editor) branches(nodes []*yaml.Node) []*yaml.Node {
	var roots []*yaml.Node
	for _, node := range nodes {
		branch := node
		for node != nil && node != e.root {
			parent := e.parents[node.Line]
			if parent != nil {
				content := []*yaml.Node{branch}
				if parent.Kind == yaml.MappingNode {
					content = slices.Insert(content, 0, yamlKey(e.origins[node.Line].Key, node))
				}
				branch = &yaml.Node{Kind: parent.Kind, Tag: parent.Tag, Content: content}
			}
			node = parent
		}
		if node != nil {
			roots = append(roots, branch)
		}
	}
	return roots
}
