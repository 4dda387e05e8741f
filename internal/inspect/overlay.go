package inspect

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

const overlayHead = `# The suggestions of openapi2mcp inspect. Pass this file with --overlay, after any that inspect was given.
# As it stands, it only renames tools. Each description and effect is a comment until you have decided on it.
overlay: 1.0.0
info: {title: Suggestions for the tools, version: "1"}
`

// Overlay returns an OpenAPI Overlay with an action for each tool that has findings.
// Only names take effect. A placeholder text or another effect is a comment, under what a person must decide first.
func (r *Report) Overlay() string {
	findings := r.FindingsByTool()
	var out strings.Builder
	out.WriteString(overlayHead)
	for _, f := range findings[""] {
		fmt.Fprintf(&out, "# %s: %s (%s)\n", f.Kind, commentText(f.Message), f.Fix)
	}
	var actions strings.Builder
	for _, t := range r.Tools {
		if findings[t.Name] != nil && t.Parsed.Script == nil {
			writeAction(&actions, t.Parsed, findings[t.Name])
		}
	}
	if actions.Len() == 0 {
		return out.String() + "actions: []\n"
	}
	return out.String() + "actions:\n" + actions.String()
}

func writeAction(out *strings.Builder, t *parse.Tool, findings []Finding) {
	const indent = "        "
	fmt.Fprintf(out, "  - target: %s\n    update:\n      x-mcp:\n", quote(Target(t)))
	written := map[string]bool{}
	for _, f := range findings {
		fmt.Fprintf(out, indent+"# %s %s.\n", t.Name, commentText(f.Message))
		s := f.setting
		switch {
		case written[s.key]: // two findings may call for one description
		case s.decision == "":
			fmt.Fprintf(out, indent+"%s: %s\n", s.key, s.value)
		default:
			fmt.Fprintf(out, indent+"# %s, then uncomment:\n"+indent+"# %s: %s\n", s.decision, s.key, s.value)
		}
		written[s.key] = true
	}
}

// Target returns the JSONPath by which an overlay selects a tool's operation, such as $.paths['/pets'].get.
// It returns "" for a saved script, which is no operation.
func Target(t *parse.Tool) string {
	if t.Script != nil {
		return ""
	}
	var path strings.Builder
	path.WriteString("$")
	for _, key := range t.Origin().Keys {
		if key != "" && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz") == "" {
			path.WriteString("." + key)
			continue
		}
		// Control characters stay as they are, since the library that reads targets knows no \u escape.
		path.WriteString("['" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(key) + "']")
	}
	return path.String()
}

// quote returns text as a YAML string. YAML has each escape that Go writes.
func quote(text string) string { return strconv.Quote(text) }

// commentText returns text with nothing that could end a YAML comment, or that YAML forbids.
func commentText(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, wording.Line(text))
}
