package parse

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// entries yields the items of a list, or the members of a map by name.
func entries(n *tree.Node) iter.Seq[*tree.Node] {
	if n.Is(tree.Object) {
		return n.Members
	}
	return n.Items
}

// prompts reads the root's x-mcp.prompts, less those that use a tool that is left out.
func (b *builder) prompts(kept, all []*candidate) (prompts []catalog.Prompt) {
	keptNames := make([]string, len(kept))
	for i, c := range kept {
		keptNames[i] = c.Name
	}
	for node := range entries(b.api.Settings.Get("prompts")) {
		prompt, err := b.prompt(node, all)
		if err == nil && slices.ContainsFunc(prompts, func(p catalog.Prompt) bool { return p.Name == prompt.Name }) {
			err = node.Errorf("there is already a prompt named %s", prompt.Name)
		}
		if err != nil {
			b.document.Problems.Warn(err, "the prompt is left out")
			continue
		}
		if containsAll(keptNames, prompt.Tools) {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

func (b *builder) prompt(node *tree.Node, all []*candidate) (catalog.Prompt, error) {
	name := strings.TrimPrefix(naming.Snake(cmp.Or(node.Get("name").String(), node.Key)), b.prefix+"_")
	text := strings.Map(func(r rune) rune {
		if wording.Invisible(r) {
			return -1
		}
		return r
	}, cmp.Or(node.Get("text"), node.Get("template")).String())
	prompt := catalog.Prompt{
		Name:        b.prefix + "_" + name,
		Title:       wording.Line(node.Get("title").String()),
		Description: wording.Line(node.Get("description").String()),
	}
	if name == "" || text == "" {
		return prompt, node.Errorf("a prompt needs a name and a text")
	}
	for argument := range entries(node.Get("arguments")) {
		prompt.Arguments = append(prompt.Arguments, catalog.PromptArgument{
			Name:        wording.Line(cmp.Or(argument.Get("name").String(), argument.Key, argument.Text)),
			Description: wording.Line(argument.Get("description").String()),
			Required:    argument.Get("required").True(),
		})
	}

	// "{{x}}" is an argument or, failing that, the tool of the operation with that id.
	pieces := strings.Split(strings.TrimSpace(text), "{{")
	prompt.Text = pieces[0]
	for _, piece := range pieces[1:] {
		slot, rest, _ := strings.Cut(piece, "}}")
		slot = strings.TrimSpace(slot)
		if slices.ContainsFunc(prompt.Arguments, func(a catalog.PromptArgument) bool { return a.Name == slot }) {
			prompt.Text += "{{" + slot + "}}" + rest
		} else if i := slices.IndexFunc(all, func(t *candidate) bool { return t.source.ID == slot && slot != "" }); i >= 0 {
			prompt.Text += all[i].Name + rest
		} else {
			return prompt, node.Errorf("{{%s}} is neither an argument of the prompt nor an operation id", slot)
		}
	}
	words := strings.FieldsFunc(prompt.Text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, t := range all {
		if slices.Contains(words, t.Name) {
			prompt.Tools = append(prompt.Tools, t.Name)
		}
	}
	return prompt, nil
}
