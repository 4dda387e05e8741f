package inspect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// The lengths of the summary's lists, which keep it within a screen of 24 lines.
const (
	costliestToolsets = 5
	costliestTools    = 3
)

// WriteSummary writes the totals, what costs most, and the number of findings of each kind.
func (r *Report) WriteSummary(out io.Writer) error {
	table := newTable(out)
	r.writeTotals(table)
	if len(r.Toolsets) > 1 {
		toolsets := slices.SortedStableFunc(slices.Values(r.Toolsets), func(a, b Toolset) int { return cmp.Compare(b.Tokens, a.Tokens) })
		shown := min(len(toolsets), costliestToolsets)
		fmt.Fprintf(table, "\nCostliest toolsets (%d of %d):\n", shown, len(toolsets))
		for _, t := range toolsets[:shown] {
			fmt.Fprintf(table, "  %s\t%6d tokens in %s\n", t.Name, t.Tokens, wording.Count(t.Tools, "tool"))
		}
	}
	if len(r.Tools) > costliestTools {
		tools := slices.SortedStableFunc(slices.Values(r.Tools), func(a, b Tool) int { return cmp.Compare(b.Tokens, a.Tokens) })
		fmt.Fprintln(table, "Costliest tools:")
		for _, t := range tools[:costliestTools] {
			fmt.Fprintf(table, "  %s\t%6d tokens\n", t.Name, t.Tokens)
		}
	}
	r.writeFindingCounts(table)
	return table.Flush()
}

func (r *Report) writeTotals(out io.Writer) {
	effects := map[catalog.Effect]int{}
	for _, t := range r.Tools {
		effects[t.Effect]++
	}
	fmt.Fprintf(out, "%s: %s, about %d tokens; findings: %d.\n", r.Title, wording.Count(len(r.Tools), "tool"), r.Tokens, len(r.Findings))
	fmt.Fprintf(out, "Effects: %d read, %d write, %d irreversible.\n",
		effects[catalog.Read], effects[catalog.Write], effects[catalog.Irreversible])
	if r.Filtered+r.Unusable > 0 {
		fmt.Fprintf(out, "Left out: %d by filters or x-mcp, %d unusable.\n", r.Filtered, r.Unusable)
	}
	fmt.Fprintf(out, "A server starts in %s mode, and its list costs about %d tokens.\n", r.Mode, r.ListedTokens)
}

// writeFindingCounts writes three kinds to a line.
func (r *Report) writeFindingCounts(out io.Writer) {
	kinds := map[string]int{}
	for _, f := range r.Findings {
		kinds[f.Kind]++
	}
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		counts = append(counts, fmt.Sprintf("%d %s", kinds[kind], kind))
	}
	if counts != nil {
		fmt.Fprintln(out, "Findings:")
	}
	for line := range slices.Chunk(counts, 3) {
		fmt.Fprintln(out, "  "+strings.Join(line, ", "))
	}
}

// WriteText writes the summary, and then every tool, toolset and finding.
func (r *Report) WriteText(out io.Writer) error {
	if err := r.WriteSummary(out); err != nil {
		return err
	}
	table := newTable(out)
	fmt.Fprintln(table, "\nTOOL\tEFFECT\tTOKENS\tOPERATION")
	for _, t := range r.Tools {
		fmt.Fprintf(table, "%s\t%s\t%6d\t%s\n", t.Name, t.Effect, t.Tokens, wording.Line(t.Parsed.Label))
	}
	fmt.Fprintln(table, "\nTOOLSET\tTOOLS\tTOKENS")
	for _, t := range r.Toolsets {
		fmt.Fprintf(table, "%s\t%5d\t%6d\n", t.Name, t.Tools, t.Tokens)
	}
	writeFindings(table, r.Findings)
	return table.Flush()
}

// WriteTool writes all that a model sees of one tool, where each argument goes, and the findings on it.
func (r *Report) WriteTool(out io.Writer, t *Tool) error {
	table := newTable(out)
	fmt.Fprintf(table, "%s: %s\n%s\n\n", t.Name, t.Title, t.Description)
	fmt.Fprintf(table, "Effect:\t%s\nToolset:\t%s\nTokens:\t%d\n", t.Effect, t.Toolset, t.Tokens)
	fmt.Fprintf(table, "Operation:\t%s\n", wording.Line(t.Parsed.Label))
	if t.OperationID != "" {
		fmt.Fprintf(table, "Operation id:\t%s\n", wording.Line(t.OperationID))
	}
	fmt.Fprintf(table, "Position:\t%s\n", t.Position)
	if target := Target(t.Parsed); target != "" {
		fmt.Fprintf(table, "Overlay target:\t%s\n", VisibleLines(target))
	}

	if len(t.Parsed.Arguments) > 0 {
		fmt.Fprintln(table, "\nARGUMENT\tUSE\tSENT AS")
	}
	for _, a := range t.Parsed.Arguments {
		fmt.Fprintf(table, "%s\t%s\t%s %s\n", wording.Line(a.Name), Use(t.Parsed.Operation, &a), a.In, wording.Line(a.WireName()))
	}
	if err := writeSchema(table, "INPUT SCHEMA", t.InputSchema); err != nil {
		return err
	}
	if err := writeSchema(table, "OUTPUT SCHEMA", t.OutputSchema); err != nil {
		return err
	}
	writeFindings(table, r.FindingsByTool()[t.Name])
	return table.Flush()
}

// Use says in a word whether a model gives one of an operation's arguments: required, optional, hidden or fixed.
func Use(op *catalog.Operation, a *catalog.Argument) string {
	switch {
	case a.Unsent:
		return "hidden"
	case a.Fixed != "":
		return "fixed"
	case op.Needs(a):
		return "required"
	}
	return "optional"
}

func writeSchema(out io.Writer, heading string, schema json.RawMessage) error {
	if len(schema) == 0 {
		return nil
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, schema, "", "  "); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, "\n%s\n%s\n", heading, VisibleLines(indented.String()))
	return err
}

func writeFindings(out io.Writer, findings []Finding) {
	if len(findings) > 0 {
		fmt.Fprintln(out, "\nFINDINGS")
	}
	for _, f := range findings {
		fmt.Fprintf(out, "%s: %s: %s\n    %s\n", f.Position, f.Kind, wording.Line(f.Tool+" "+f.Message), f.Fix)
	}
}

// VisibleLines returns text with its line breaks, but without the characters that could steer a terminal or reorder a line.
func VisibleLines(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (r == '\r' || wording.Invisible(r)) {
			return -1
		}
		return r
	}, text)
}

func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }
