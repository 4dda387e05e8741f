package inspect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

// clientToolLimit is the number of tools at which several clients stop.
const clientToolLimit = 128

// Finding is something that makes a tool harder for a model to choose or use, or less safe.
type Finding struct {
	// Kind is a fixed name, such as "missing-description".
	Kind string `json:"kind"`
	// Tool is empty where the finding is about the whole document or a toolset.
	Tool     string `json:"tool,omitempty"`
	Position string `json:"position"`
	Message  string `json:"message"`
	// Fix is the line to add at Position, or to an overlay, or else a flag to pass.
	Fix string `json:"fix"`

	setting setting // Fix in parts, for a finding on a tool
}

// setting is one key of x-mcp that would mend a finding.
type setting struct {
	key   string
	value string // as YAML
	// decision is what a person must settle before the setting is applied, or "" if it is safe as it stands.
	decision string
}

// placeholder returns a description that only says what to write.
func placeholder(text string) setting {
	return setting{key: "description", value: quote(text), decision: "Write the text"}
}

// toolFindings returns the findings on one tool. sameSummary is another that has its summary, or nil.
// pruned holds the paths whose structure its input schema leaves out.
func toolFindings(t, sameSummary *parse.Tool, pruned []string) (found []Finding) {
	add := func(kind, message string, fix setting) {
		found = append(found, Finding{
			Kind:     kind,
			Tool:     t.Name,
			Position: t.Position().String(),
			Message:  wording.Line(message),
			Fix:      "x-mcp: {" + fix.key + ": " + fix.value + "}",
			setting:  fix,
		})
	}
	describe := placeholder("What it does, and when to choose it.")
	switch {
	case t.Undescribed:
		add("missing-description", "has no summary or description", describe)
	case t.VaguelyDescribed:
		add("vague-description", fmt.Sprintf("is described only as %q", t.Summary), describe)
	case sameSummary != nil:
		add("confusable", "has the same summary as "+sameSummary.Label, placeholder("What sets it apart."))
	}
	rename := setting{key: "name", value: t.SuggestedName}
	if t.NameUsedBy != "" {
		rename.decision = "Change the name in " + commentText(t.NameUsedBy) + " too"
	}
	switch {
	case t.NameClashes:
		add("clashing-name", "would be "+t.WholeName+", but so would another", rename)
	case t.Name != t.WholeName:
		add("shortened-name", "is short for "+t.WholeName, rename)
	}
	if pruned != nil {
		argument, _, _ := strings.Cut(pruned[0], ".")
		add("pruned-schema",
			"leaves out the structure of "+wording.Shorten(strings.Join(pruned, ", "), 120)+", being recursive or too large",
			placeholder("What it does, and an example of "+argument+"."))
	}
	if t.LooksLikeRead {
		add("post-looks-like-read", "is a POST that seems only to read, so hosts will ask before each call",
			setting{key: "effect", value: "read", decision: "Hosts run a read without asking. Make sure that it changes nothing"})
	}
	if t.ReadByMethodAlone {
		add("get-not-understood",
			"is taken for a read only because it is a GET, as its wording has no known English verb; if it changes something, say so",
			setting{key: "effect", value: "write", decision: "See whether it does"})
	}
	return found
}

// sameSummaries returns, for each tool that shares its summary with another of tools, one such other.
// An operation that is left out confuses no model, so it does not count.
func sameSummaries(tools []*parse.Tool) map[*parse.Tool]*parse.Tool {
	// Of the operations with one summary, the first names the second, and all the others name the first.
	byLabel := map[string]*parse.Tool{}
	naming := map[string][]*parse.Tool{}
	for _, t := range tools {
		byLabel[t.Label] = t
		naming[t.SameSummaryAs] = append(naming[t.SameSummaryAs], t)
	}
	others := map[*parse.Tool]*parse.Tool{}
	for _, t := range tools {
		if t.SameSummaryAs == "" {
			continue
		}
		others[t] = cmp.Or(byLabel[t.SameSummaryAs], firstOther(naming[t.Label], t), firstOther(naming[t.SameSummaryAs], t))
	}
	return others
}

func firstOther(tools []*parse.Tool, t *parse.Tool) *parse.Tool {
	for _, other := range tools {
		if other != t {
			return other
		}
	}
	return nil
}

// weakPrefix reports a default prefix that does not say whose tools these are.
func weakPrefix(result *parse.Result) []Finding {
	if result.SuggestedPrefix == "" {
		return nil
	}
	return []Finding{{
		Kind:     "weak-prefix",
		Position: result.Position().String(),
		Message:  fmt.Sprintf("the prefix %s, from the title, does not say which API this is", result.Catalog.Prefix),
		Fix:      "--prefix " + result.SuggestedPrefix,
	}}
}

// overClientLimit reports the whole list, and each toolset, that has more tools than several clients take.
func overClientLimit(result *parse.Result, toolsets []Toolset) (found []Finding) {
	if len(result.Tools) > clientToolLimit {
		found = append(found, Finding{
			Kind:     "over-client-cap",
			Position: result.Position().String(),
			Fix:      "x-mcp: false",
			Message: fmt.Sprintf(
				"%d tools are over the %d that several clients take, so --mode direct needs --toolsets, or operations hidden",
				len(result.Tools), clientToolLimit),
		})
	}
	first := 0
	for _, toolset := range toolsets {
		if toolset.Tools > clientToolLimit && len(toolsets) > 1 {
			found = append(found, Finding{
				Kind:     "over-client-cap",
				Position: result.Tools[first].Position().String(),
				Fix:      "x-mcp: {toolset: a_smaller_one}",
				Message:  fmt.Sprintf("the toolset %s alone has %d tools", toolset.Name, toolset.Tools),
			})
		}
		first += toolset.Tools
	}
	return found
}
