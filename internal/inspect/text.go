package inspect

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// WriteText writes the report for a person. The totals come last, where a terminal leaves them in view.
func (r *Report) WriteText(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TOOL\tEFFECT\tTOKENS\tOPERATION")
	for _, t := range r.Tools {
		fmt.Fprintf(table, "%s\t%s\t%6d\t%s %s\n", t.Name, t.Effect, t.Tokens, t.Method, wording.Line(t.Path))
	}
	fmt.Fprintln(table, "\nTOOLSET\tTOOLS\tTOKENS")
	for _, t := range r.Toolsets {
		fmt.Fprintf(table, "%s\t%5d\t%6d\n", t.Name, t.Tools, t.Tokens)
	}
	if len(r.Findings) > 0 {
		fmt.Fprintln(table, "\nFINDINGS")
	}
	for _, f := range r.Findings {
		fmt.Fprintf(table, "%s: %s: %s\n    %s\n", f.Position, f.Kind, wording.Line(f.Tool+" "+f.Message), f.Fix)
	}
	fmt.Fprintf(table, "\n%s: %d tools, about %d tokens; findings: %d.\n", r.Title, len(r.Tools), r.Tokens, len(r.Findings))
	if r.Filtered+r.Unusable > 0 {
		fmt.Fprintf(table, "Left out: %d by filters or x-mcp, %d unusable.\n", r.Filtered, r.Unusable)
	}
	fmt.Fprintf(table, "A server starts in %s mode, and its list costs about %d tokens.\n", r.Mode, r.ListedTokens)
	return table.Flush()
}
