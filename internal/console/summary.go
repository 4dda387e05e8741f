package console

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/gen"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/shellword"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Warnings prints each of a document's warnings.
func Warnings(out io.Writer, parsed *parse.Result) {
	for _, warning := range parsed.Warnings {
		fmt.Fprintln(out, warning)
	}
}

// Renames prints each tool that a run of generate has renamed, as hosts and scripts may know it by its old name.
func Renames(out io.Writer, plan *gen.Plan) {
	for _, rename := range plan.Renamed {
		fmt.Fprintf(out, "renamed %s to %s\n", rename.Old, rename.New)
	}
	if plan.Renamed != nil {
		fmt.Fprintln(out, "To keep an old name, give its operation x-mcp: {name: OLD_NAME}, directly or by an overlay.")
	}
}

// Summary says what a run of generate made, what it left out, and what to run next.
func Summary(out io.Writer, options openapi2mcp.Options, r *openapi2mcp.Report) {
	c := r.Parsed.Catalog
	folder := options.Output.Out
	if options.Check {
		fmt.Fprintf(out, "%s is up to date.\n", folder)
		return
	}
	counts := map[catalog.Effect]int{}
	for _, op := range c.Operations {
		counts[op.Effect]++
	}
	fmt.Fprintf(out, "Generated %s in %s: %s (%d read, %d write, %d irreversible).\n",
		c.Binary(), folder, wording.Count(len(c.Operations), "tool"),
		counts[catalog.Read], counts[catalog.Write], counts[catalog.Irreversible])
	if len(c.Operations) > runtimeapi.MostDirectTools {
		fmt.Fprintln(out, "A model reaches them through search; --mode direct lists them all.")
	}
	if r.Parsed.Filtered+r.Parsed.Unusable == 0 {
		fmt.Fprintln(out, "Left out: nothing.")
	} else {
		fmt.Fprintf(out, "Left out: %d by filters or x-mcp, %d unusable.\n", r.Parsed.Filtered, r.Parsed.Unusable)
	}
	if r.Plan.Kept != nil {
		fmt.Fprintf(out, "Kept your own %s.\n", strings.Join(r.Plan.Kept, ", "))
	}
	if r.Plan.Emptied != nil {
		fmt.Fprintf(
			out,
			"Emptied %d old files, as go generate fails if they disappear. Run it again to remove them.\n",
			len(r.Plan.Emptied),
		)
	}
	if better := r.Parsed.SuggestedPrefix; better != "" {
		fmt.Fprintf(out, "The prefix %s, from the title, is weak. Consider --prefix %s, which renames every tool and variable.\n",
			c.Prefix, better)
	}
	fmt.Fprintln(out, "Next:")
	for _, step := range nextSteps(options, r) {
		fmt.Fprintln(out, "  "+step)
	}
}

func nextSteps(options openapi2mcp.Options, r *openapi2mcp.Report) (steps []string) {
	c := r.Parsed.Catalog
	m := r.Output.Module
	if r.Output.Remedy != "" {
		steps = append(steps, r.Output.Remedy)
	}
	if options.Output.Package != "" {
		return append(steps, fmt.Sprintf("import %q, and call %s.New", m.ImportPath, options.Output.Package))
	}
	if !options.Build {
		build := fmt.Sprintf("go build -C %s -o %s", shellword.Quote(options.Output.Out), c.Binary())
		if m.Own && m.InWorkspace { // the workspace does not list the new module
			build = "GOWORK=off " + build
		}
		steps = append(steps, build)
	}
	if c.NeedsBaseURL() {
		steps = append(steps, "export "+c.Variable("base-url")+"=...   # the document names no host")
	}
	binary := r.Output.Binary()
	if filepath.Dir(binary) == "." {
		binary = "./" + binary
	}
	variable := c.CredentialVariables()[0]
	return append(
		steps,
		"export "+variable.Name+"=...   # "+variable.Purpose,
		shellword.Line([]string{binary, "config", "claude-code"})+"   # or claude-desktop, codex, cursor, gemini, vscode",
	)
}
