package arguments

import (
	"regexp"
	"slices"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

// rule is a resolved schema with the tables that let each of its keywords be checked in constant time.
type rule struct {
	*schema.Schema
	types      []schema.Type // nil admits any
	admitsNull bool
	pattern    *regexp.Regexp
	enum       *enumSet
	required   map[string]bool
	members    map[string]lazyRule
	additional lazyRule
	items      lazyRule
	branches   []lazyRule
}

// lazyRule makes a rule when a value first reaches it, as schemas can be large and recursive.
// It returns nil for a schema that is absent, which admits anything.
type lazyRule func() *rule

func noRule() *rule { return nil }

// ruleCache gives all references to one definition the same rule. It is safe for concurrent use.
type ruleCache struct {
	rules sync.Map // ruleKey to *rule
}

type ruleKey struct {
	target   *schema.Schema
	nullable bool
}

func (c *ruleCache) lazy(s *schema.Schema) lazyRule {
	if s == nil {
		return noRule
	}
	return sync.OnceValue(func() *rule {
		if s.Ref == nil {
			return c.compile(s)
		}
		key := ruleKey{s.Ref.Schema(), s.Nullable}
		known, found := c.rules.Load(key)
		if !found {
			known, _ = c.rules.LoadOrStore(key, c.compile(s.Resolved()))
		}
		return known.(*rule)
	})
}

func (c *ruleCache) compile(s *schema.Schema) *rule {
	r := &rule{Schema: s, types: s.Types(), admitsNull: s.AdmitsNull(), additional: c.lazy(s.Additional), items: c.lazy(s.Items)}
	if s.Pattern != "" {
		r.pattern = regexp.MustCompile(s.Pattern) // parse keeps only patterns that compile
	}
	if s.Enum != nil {
		r.enum = newEnumSet(s.Enum)
	}
	if s.Required != nil {
		r.required = make(map[string]bool, len(s.Required))
		for _, name := range s.Required {
			r.required[name] = true
		}
	}
	if s.Properties != nil {
		r.members = make(map[string]lazyRule, len(s.Properties))
		for _, property := range s.Properties {
			r.members[property.Name] = c.lazy(property.Schema)
		}
	}
	for _, branch := range s.AnyOf {
		r.branches = append(r.branches, c.lazy(branch))
	}
	return r
}

// admitsType reports whether the rule, or a branch of its union, admits values of the type of a JSON value.
func (r *rule) admitsType(value string) bool {
	if value == "null" {
		return r.admitsNull
	}
	return r.types == nil || slices.ContainsFunc(r.types, func(t schema.Type) bool { return t.Admits(value) })
}

// onlyUnion reports whether the rule says nothing of a value but which branches it may fit.
func (r *rule) onlyUnion() bool {
	ofObjects := r.Properties != nil || r.Required != nil || r.Additional != nil
	ofScalars := r.Enum != nil || r.Pattern != "" || r.Bounds != nil
	ofContainers := ofObjects || r.Closed || r.Items != nil
	untypedUnion := r.AnyOf != nil && r.Type == ""
	return untypedUnion && !ofScalars && !ofContainers
}

// ruleSet is the rules that one value must all satisfy: a schema, and the branch that is chosen from each of its unions.
// An empty set admits anything.
type ruleSet []*rule

func (rules ruleSet) with(r *rule) ruleSet {
	if r == nil || slices.Contains(rules, r) {
		return rules
	}
	return append(rules, r)
}

func (rules ruleSet) admitType(value string) bool {
	return !slices.ContainsFunc(rules, func(r *rule) bool { return !r.admitsType(value) })
}

func (rules ruleSet) admitString() bool { return rules.admitType(`""`) }

func (rules ruleSet) admitNull() bool { return rules.admitType("null") }
