package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

// clientCap is the number of tools at which several clients stop.
const clientCap = 128

// Finding is something that makes a tool harder for a model to choose or use.
type Finding struct {
	Kind     string `json:"kind"`
	Tool     string `json:"tool,omitempty"`
	Position string `json:"position"`
	Message  string `json:"message"`
	// Fix is the line to add at Position, or to an overlay.
	Fix string `json:"fix"`
}

func findings(prefix string, t *parse.Tool, pruned []string) (found []Finding) {
	add := func(kind, message, fix string) {
		found = append(found, Finding{kind, t.Name, t.Source.Node.Position().String(), wording.Line(message), "x-mcp: " + fix})
	}
	const describe = `{description: "What it does, and when to choose it."}`
	switch {
	case t.Draft.Derived && !t.Draft.Authored():
		add("missing-description", "has no summary or description", describe)
	case t.Draft.Vague():
		add("vague-description", fmt.Sprintf("is described only as %q", t.Draft.Summary), describe)
	case t.Draft.Twin != nil:
		add("confusable", "has the same summary as "+t.Draft.Twin.Label(), `{description: "What sets it apart."}`)
	}
	if t.Name != t.WholeName {
		kind, message := "shortened-name", "is short for "+t.WholeName
		if len(t.WholeName) <= parse.LongestToolName {
			kind, message = "clashing-name", "would be "+t.WholeName+", but so would another"
		}
		add(kind, message, "{name: "+suggestName(prefix, t.Title)+"}")
	}
	if pruned != nil {
		argument, _, _ := strings.Cut(pruned[0], ".")
		add("pruned-schema",
			"leaves out the structure of "+wording.Shorten(strings.Join(pruned, ", "), 120)+", being recursive or too large",
			fmt.Sprintf(`{description: "What it does, and an example of %s."}`, argument))
	}
	if t.LooksLikeRead {
		add("post-looks-like-read", "is a POST that seems only to read, so hosts will ask before each call", "{effect: read}")
	}
	return found
}

func suggestName(prefix, title string) string {
	words := slices.DeleteFunc(parse.NameWords(title), func(word string) bool { return word == "a" || word == "an" || word == "the" })
	for len(words) > 1 && len(prefix+"_"+strings.Join(words, "_")) > parse.LongestToolName {
		words = words[:len(words)-1]
	}
	return cmp.Or(strings.Join(words, "_"), "your_name")
}

func overCap(result *parse.Result, toolsets []Toolset) (found []Finding) {
	if len(result.Tools) > clientCap {
		found = append(found, Finding{
			Kind:     "over-client-cap",
			Position: result.Tools[0].Source.Node.File.Root.Position().String(),
			Fix:      "x-mcp: false",
			Message: fmt.Sprintf(
				"%d tools are over the %d that several clients take, so --mode direct needs --toolsets, or operations hidden",
				len(result.Tools), clientCap),
		})
	}
	first := 0
	for _, toolset := range toolsets {
		if toolset.Tools > clientCap && len(toolsets) > 1 {
			found = append(found, Finding{
				Kind:     "over-client-cap",
				Position: result.Tools[first].Source.Node.Position().String(),
				Fix:      "x-mcp: {toolset: a_smaller_one}",
				Message:  fmt.Sprintf("the toolset %s alone has %d tools", toolset.Name, toolset.Tools),
			})
		}
		first += toolset.Tools
	}
	return found
}
