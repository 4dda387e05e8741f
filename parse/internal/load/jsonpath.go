package load

import (
	"regexp"
	"strings"
	"sync"

	"github.com/speakeasy-api/openapi/overlay"
	"gopkg.in/yaml.v3"
)

// Overlays are written in two dialects of JSONPath. In RFC 9535, a filter tests each member of an object, and a name with
// a hyphen needs brackets. In the older one, which is Speakeasy's default for version 1.0, a filter tests the object itself.
// So $.paths.*[?(@.x-internal)] and $.paths.*.*[?(@.x-internal)] are both written to mean operations.

// dialect is what an overlay says of its JSONPaths.
type dialect int

const (
	eitherDialect dialect = iota
	standardDialect
	olderDialect
)

// jsonPath is a target, in each reading that its author may have meant.
type jsonPath struct {
	// readings are joined. fallback is tried if they select nothing.
	readings, fallback []overlay.Queryable
}

const quotedPattern = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	quoted = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(quotedPattern)
	})
	// dottedName also matches strings and numbers, so that the dots in those are passed over.
	dottedName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(quotedPattern + `|[=<>]\s*-?[\d.]+|\.\.?[^\s.\[\]()=!<>&|,~'"*\\]+`)
	})
	bareFilter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\[\?\s*(!?@(?:` + quotedPattern + `|\[[^\[\]]*\]|[^\[\]'"])*)\]`)
	})
	// memberTest is the filter of the 1.0 specification's traits example, where @.traits.paged is to match traits: [paged].
	memberTest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\[\?\((@(?:\.[\w-]+)+)\.([\w-]+)\)\]`)
	})
)

// parseJSONPath returns a path with no reading if text is not one in any dialect.
func parseJSONPath(text string, declared dialect) jsonPath {
	var path jsonPath
	if !strings.HasPrefix(text, "$") {
		return path
	}
	// A negated filter that is tried one level too high or too low would select nearly everything there.
	isNegated := strings.Contains(quoted().ReplaceAllString(text, ""), "!")
	mayReadTwice := strings.Contains(text, "?") && !isNegated

	if exact := compile(text, overlay.JSONPathRFC9535); exact != nil && declared != olderDialect {
		path.readings = exact
		if declared == eitherDialect && mayReadTwice {
			path.fallback = compile(inOlderSpelling(text), overlay.JSONPathLegacy)
		}
		return path
	}
	standard := compile(inStandardSpelling(text), overlay.JSONPathRFC9535)
	older := compile(inOlderSpelling(text), overlay.JSONPathLegacy)
	// Only the standard leaves a filter's parentheses out.
	meansStandard := declared == standardDialect || bareFilter().MatchString(text)
	switch {
	case mayReadTwice && declared != olderDialect:
		path.readings = append(older, standard...)
	case older == nil, meansStandard && standard != nil:
		path.readings = standard
	default:
		path.readings = older
	}
	return path
}

// compile returns the one reading of text in a dialect of the library, or nil.
func compile(text, libraryDialect string) (reading []overlay.Queryable) {
	defer func() { _ = recover() }() // the library's parser runs past the end of an unfinished filter
	selector, err := (&overlay.Overlay{JSONPathVersion: libraryDialect}).NewPath(text, nil)
	if err != nil {
		return nil
	}
	return []overlay.Queryable{selector}
}

// inStandardSpelling puts each name in brackets.
func inStandardSpelling(text string) string {
	return dottedName().ReplaceAllStringFunc(text, func(match string) string {
		if !strings.HasPrefix(match, ".") {
			return match
		}
		if name, isDescent := strings.CutPrefix(match, ".."); isDescent {
			return "..['" + name + "']"
		}
		return "['" + match[1:] + "']"
	})
}

// inOlderSpelling puts each filter in parentheses, and lets a test for a member also find an item of a list.
func inOlderSpelling(text string) string {
	text = bareFilter().ReplaceAllString(text, "[?($1)]")
	return memberTest().ReplaceAllString(text, "[?($1.$2 || $1[?(@ == '$2')])]")
}

// query returns the nodes that the path selects under any of roots, each once.
func (p jsonPath) query(roots []*yaml.Node) []*yaml.Node {
	if found := queryAll(p.readings, roots); len(found) > 0 {
		return found
	}
	return queryAll(p.fallback, roots)
}

func queryAll(readings []overlay.Queryable, roots []*yaml.Node) []*yaml.Node {
	var found []*yaml.Node
	seen := map[*yaml.Node]bool{}
	for _, reading := range readings {
		for _, root := range roots {
			for _, node := range reading.Query(root) {
				if !seen[node] {
					seen[node] = true
					found = append(found, node)
				}
			}
		}
	}
	return found
}
