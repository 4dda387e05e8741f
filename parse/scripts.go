package parse

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/argument"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/filter"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/member"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// scripts returns a candidate for each saved script in the root's x-mcp.tools, with all but its arguments.
func (b *builder) scripts(operations []*candidate) []*candidate {
	var scripts []*candidate
	for node := range entries(b.document.Optional(b.api.Settings.Get("tools"))) {
		// Redocly lists the tools of an existing server under the same key.
		isRedoclys := node.Get("inputSchema") != nil || b.api.Settings.Get("protocolVersion") != nil
		if isRedoclys && node.Get("script") == nil {
			continue
		}
		script, err := b.script(node)
		if err != nil {
			b.document.Problems.Fail(err)
			continue
		}
		hasName := func(other *candidate) bool { return other.Name == script.Name && !other.source.Settings.Hidden }
		if slices.ContainsFunc(operations, hasName) || slices.ContainsFunc(scripts, hasName) {
			b.document.Problems.Fail(node.Errorf("there is already a tool named %s", script.Name))
		}
		b.findCallees(script, operations)
		scripts = append(scripts, script)
	}
	return scripts
}

func (b *builder) script(entry *tree.Node) (*candidate, error) {
	const longestDescription = 2000
	node, err := b.document.Resolve(entry)
	if err != nil {
		return nil, err
	}
	known := []string{"name", "title", "description", "effect", "toolset", "arguments", "script"}
	for key := range node.Members {
		if !slices.Contains(known, key.Key) {
			b.document.Problems.Warn(key.Errorf("a saved script has no key %q%s", key.Key, member.Hint(key.Key, known)), "it is ignored")
		}
	}
	id := cmp.Or(node.Get("name").String(), entry.Key)
	name := strings.TrimPrefix(naming.Snake(id), b.prefix+"_")
	op := &catalog.Operation{
		Name:        b.prefix + "_" + name,
		Title:       cmp.Or(wording.Line(node.Get("title").String()), titleOf(name)),
		Description: wording.Shorten(wording.Line(node.Get("description").String()), longestDescription),
		Effect:      catalog.Effect(node.Get("effect").String()),
		NoJSON:      true, // the script chooses what to return, so the tool needs no _fields
		Script:      &catalog.Script{Source: node.Get("script").String()},
	}
	switch {
	case name == "" || op.Description == "" || strings.TrimSpace(op.Script.Source) == "":
		return nil, entry.Errorf("a tool in x-mcp's tools needs a name, a description, an effect and a script")
	case len(op.Name) > naming.LongestTool:
		return nil, entry.Errorf("the name %s has over %d characters", op.Name, naming.LongestTool)
	case !slices.Contains(catalog.Effects(), op.Effect):
		return nil, entry.Errorf("the effect of %s must be read, write or irreversible, not %q", id, op.Effect)
	case op.Effect == catalog.Irreversible:
		op.Description = wording.Then(op.Description, "Irreversible.")
	}
	source := &spec.Operation{Node: node, ID: id, Settings: spec.Settings{Toolset: node.Get("toolset").String()}}
	return &candidate{Operation: op, source: source, name: naming.Name{Text: op.Name, Whole: op.Name}}, nil
}

// titleOf turns a name in snake case into words.
func titleOf(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}

// plainCall matches a call or pages whose first argument is a string as it stands.
var plainCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^.\w$])(?:call|pages)\(\s*["'\x60]([^"'\x60$\n]*)["'\x60]\s*[,)]`)
})

// findCallees gives a script the operations that it can call: those whose id or tool's name it has in quotes.
// So no value that a model passes can lead it to any other. The first of them gives it a toolset, if it has none.
func (b *builder) findCallees(script *candidate, operations []*candidate) {
	bySpelling := map[string]*candidate{}
	var spellings []string
	for _, spell := range []func(*candidate) string{
		func(c *candidate) string { return c.source.ID },
		func(c *candidate) string { return c.Name },
		func(c *candidate) string { return strings.TrimPrefix(c.Name, b.prefix+"_") },
	} {
		for _, c := range operations {
			if spelling := spell(c); spelling != "" && bySpelling[spelling] == nil {
				bySpelling[spelling] = c
				spellings = append(spellings, spelling)
			}
		}
	}
	source := script.Script.Source
	for _, match := range plainCall().FindAllStringSubmatch(source, -1) {
		if called := match[1]; bySpelling[called] == nil {
			err := script.source.Node.Get("script").Errorf("the script calls %q, which is no operation's id%s",
				called, member.Hint(called, spellings))
			b.document.Problems.Warn(err, "")
		}
	}

	spellings = slices.DeleteFunc(spellings, func(spelling string) bool { return quotedAt(source, spelling) < 0 })
	slices.SortStableFunc(spellings, func(x, y string) int { return cmp.Compare(quotedAt(source, x), quotedAt(source, y)) })
	for _, spelling := range spellings {
		script.callees = append(script.callees, bySpelling[spelling])
		script.Script.Callees = append(script.Script.Callees, catalog.Callee{Spelling: spelling, Name: bySpelling[spelling].Name})
	}
	script.Toolset = naming.Toolset(cmp.Or(script.source.Settings.Toolset, "scripts"), "")
	if script.source.Settings.Toolset == "" && script.callees != nil {
		script.Toolset = script.callees[0].Toolset
	}
}

// quotedAt returns where a script has text in quotes of any kind, or -1.
func quotedAt(source, text string) int {
	for _, quote := range []string{`"`, "'", "`"} {
		if at := strings.Index(source, quote+text+quote); at >= 0 {
			return at
		}
	}
	return -1
}

// withoutExcludedCalls returns the scripts that call no excluded operation. An operation that is only hidden, or not
// included, stays within a script's reach. But a person who excludes one expects that the server never sends it.
func (b *builder) withoutExcludedCalls(scripts []*candidate, choice filter.Filter) []*candidate {
	isExcluded := func(callee *candidate) bool { return choice.Excludes(b.subject(callee)) }
	var kept []*candidate
	for _, script := range scripts {
		if i := slices.IndexFunc(script.callees, isExcluded); i >= 0 {
			err := script.source.Node.Errorf("the script calls %s, which --exclude leaves out", script.callees[i].source.Label())
			b.document.Problems.Warn(err, script.Name+" is left out too")
			continue
		}
		kept = append(kept, script)
	}
	return kept
}

// withCallees returns those of all that are tools or that some script calls, in the same order.
func withCallees(all, tools, scripts []*candidate) []*candidate {
	needed := map[*candidate]bool{}
	for _, c := range tools {
		needed[c] = true
	}
	for _, script := range scripts {
		for _, callee := range script.callees {
			needed[callee] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !needed[c] })
}

// completeScripts gives scripts their arguments, and returns those whose callees are all usable.
func (b *builder) completeScripts(flattener *argument.Flattener, scripts, usable []*candidate) []*candidate {
	var complete []*candidate
	for _, script := range scripts {
		node := script.source.Node
		var err error
		if script.Arguments, err = flattener.OfScript(b.document.Optional(node.Get("arguments"))); err != nil {
			b.document.Problems.Fail(err)
		}
		isUnusable := func(callee *candidate) bool { return !slices.Contains(usable, callee) }
		if i := slices.IndexFunc(script.callees, isUnusable); i >= 0 {
			err := node.Errorf("the script calls %s, which is left out", script.callees[i].source.Label())
			b.document.Problems.Warn(err, script.Name+" is left out too")
			continue
		}
		b.checkEffect(script)
		complete = append(complete, script)
	}
	return complete
}

// checkEffect warns of a plain call that the server will refuse, as it does more than the script declares.
func (b *builder) checkEffect(script *candidate) {
	danger := func(effect catalog.Effect) int { return slices.Index(catalog.Effects(), effect) }
	for _, match := range plainCall().FindAllStringSubmatch(script.Script.Source, -1) {
		i := slices.IndexFunc(script.Script.Callees, func(callee catalog.Callee) bool { return callee.Spelling == match[1] })
		if i >= 0 && danger(script.callees[i].Effect) > danger(script.Effect) {
			err := script.source.Node.Get("effect").Errorf("the effect of %s is %s, but that of %s, which it calls, is %s",
				script.Name, script.Effect, match[1], script.callees[i].Effect)
			b.document.Problems.Warn(err, "the call will be refused")
		}
	}
}
