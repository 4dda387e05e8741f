package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// withSchemesByURI returns the declared security schemes, and after them those that a requirement names by a URI, as it
// may from 3.2 on. It records in r.schemeKeys which of them each URI stands for.
func (r *reader) withSchemesByURI(declared *tree.Node) *tree.Node {
	if r.version < "3.2" {
		return declared
	}
	all := r.Root.Derive("securitySchemes", tree.Object, "")
	keys := map[*tree.Node]string{}
	for member := range declared.Members {
		all.Children = append(all.Children, *member)
		keys[member] = member.Key
		keys[r.Optional(member)] = member.Key
	}
	r.schemeKeys = map[string]string{}
	for _, name := range r.requiredNames() {
		if declared.Get(name.Key) != nil || !strings.ContainsAny(name.Key, "#/.") {
			continue
		}
		uri := name.Derive("$ref", tree.String, name.Key)
		target, err := r.Target(&uri)
		if err != nil {
			r.Problems.Warn(err, "that security scheme is left out")
			continue
		}
		if keys[target] == "" {
			scheme := *target
			scheme.Key = cmp.Or(target.Key, name.Key)
			if all.Get(scheme.Key) != nil {
				scheme.Key = name.Key
			}
			all.Children = append(all.Children, scheme)
			keys[target] = scheme.Key
		}
		r.schemeKeys[name.Key] = keys[target]
	}
	return &all
}

// requiredNames returns the members of all security requirements, the root's and each operation's.
func (r *reader) requiredNames() (names []*tree.Node) {
	levels := []*tree.Node{r.Root}
	for member := range r.Optional(r.Root.Get("paths")).Members {
		item := r.Optional(member)
		levels = slices.AppendSeq(levels, item.Members)
		levels = slices.AppendSeq(levels, item.Get("additionalOperations").Members)
	}
	for _, level := range levels {
		for requirement := range r.Optional(level).Get("security").Items {
			names = slices.AppendSeq(names, requirement.Members)
		}
	}
	return names
}
