// Package member finds and changes the members of a schema that x-mcp names by a path, such as address.country.
package member

import (
	"fmt"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// deepestList bounds the lists of lists that one step passes through.
const deepestList = 4

// Found is where a path leads.
type Found struct {
	// Path has a step for each key, and catalog.EachItem where it enters a list.
	Path []string
	// Schema is that of the member. It admits anything if the document leaves the member open.
	Schema *schema.Schema
	// Required says that some object requires the member.
	Required bool
	// Indexed says that the path picks one item of a list by its number.
	Indexed bool
}

// Find follows steps from s, through unions and lists. It fails only if the schema shows that there is no such member,
// and its error then has the nearest name.
func Find(s *schema.Schema, steps []string) (Found, error) {
	found := Found{Schema: s}
	for len(steps) > 0 {
		here := levelOf(found.Schema)
		if here.hasList && rawjson.IsDigits(steps[0]) && !here.declares(steps[0]) {
			found.Indexed = true
			steps = steps[1:]
			continue
		}
		key, length := here.key(steps)
		members := here.members(key)
		if members == nil {
			return Found{}, fmt.Errorf("there is no field %q%s", key, Hint(key, here.names()))
		}
		if here.hasList && !here.isDirect(key) {
			found.Path = append(found.Path, catalog.EachItem)
		}
		found.Path = append(found.Path, key)
		found.Required = slices.ContainsFunc(here.all, func(s *schema.Schema) bool { return slices.Contains(s.Required, key) })
		found.Schema = members[0]
		if len(members) > 1 {
			found.Schema = &schema.Schema{AnyOf: members}
		}
		steps = steps[length:]
	}
	return found, nil
}

// Hint returns the end of a message about a name that is not among known: the nearest of them, or else the first few.
func Hint(name string, known []string) string {
	const mostListed = 12
	near := wording.Nearest(name, known, 1)
	switch {
	case len(near) > 0:
		return fmt.Sprintf("; did you mean %q?", near[0])
	case len(known) == 0:
		return ""
	case len(known) > mostListed:
		return "; there are " + strings.Join(known[:mostListed], ", ") + " and others"
	}
	return "; there are only " + strings.Join(known, ", ")
}

// level is all the schemas in which one step of a path is looked up.
type level struct {
	all     []*schema.Schema
	direct  int // how many of all, from the first, are not items of a list
	hasList bool
}

func levelOf(s *schema.Schema) level {
	l := level{all: s.Alternatives()}
	l.direct = len(l.all)
	outer := l.all
	for range deepestList {
		items := &schema.Schema{}
		for _, alternative := range outer {
			if alternative.Type == schema.Array {
				items.AnyOf = append(items.AnyOf, orAnything(alternative.Items))
			}
		}
		if items.AnyOf == nil {
			break
		}
		l.hasList = true
		outer = items.Alternatives()[1:]
		l.all = append(l.all, outer...)
	}
	return l
}

func orAnything(s *schema.Schema) *schema.Schema {
	if s == nil {
		return &schema.Schema{}
	}
	return s
}

func (l level) declares(key string) bool {
	return slices.ContainsFunc(l.all, func(s *schema.Schema) bool { return s.Property(key) != nil || s.Omits(key) })
}

// isDirect reports whether a key may be that of the value itself, and not only of its items.
func (l level) isDirect(key string) bool {
	return slices.ContainsFunc(l.all[:l.direct], func(s *schema.Schema) bool { return s.Property(key) != nil || s.Additional != nil })
}

// key returns the key that steps start with, and how many of them spell it, as a key may itself hold dots.
func (l level) key(steps []string) (key string, length int) {
	const mostSteps = 8
	for length := min(len(steps), mostSteps); length > 1; length-- {
		if joined := strings.Join(steps[:length], "."); l.declares(joined) {
			return joined, length
		}
	}
	return steps[0], 1
}

// members returns the schemas that a member may have, or nil if there is no such member.
func (l level) members(key string) []*schema.Schema {
	var members []*schema.Schema
	isUndescribed := false
	for _, s := range l.all {
		for _, property := range s.Properties {
			if property.Name == key || key == rawjson.AnyKey {
				members = append(members, property.Schema)
			}
		}
		if s.Additional != nil && s.Property(key) == nil {
			members = append(members, s.Additional)
		}
		if s.Omits(key) {
			members = append(members, &schema.Schema{})
		}
		mayBeObject := s.Type == "" || s.Type == schema.Object
		isOpen := s.AnyOf == nil && !s.Closed
		isUndescribed = isUndescribed || mayBeObject && isOpen
	}
	if members == nil && isUndescribed && l.names() == nil {
		return []*schema.Schema{{}}
	}
	return members
}

func (l level) names() []string {
	var names []string
	seen := map[string]bool{}
	for _, s := range l.all {
		for _, property := range s.Properties {
			if !seen[property.Name] {
				seen[property.Name] = true
				names = append(names, property.Name)
			}
		}
	}
	return names
}
