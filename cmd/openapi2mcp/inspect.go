package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/console"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect/page"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/cli"
)

const inspectHelp = `Show a document's tools, their cost in context, and what would improve them.

Usage:
  openapi2mcp inspect SPEC [flags]

Examples:
  openapi2mcp inspect openapi.yaml
  openapi2mcp inspect openapi.yaml --html tools.html
  openapi2mcp inspect openapi.yaml --tool list_pets
  openapi2mcp inspect openapi.yaml --include issues --json
`

const inspectHint = `
--all lists every tool and finding, and --tool NAME shows one tool in full.
--html FILE writes a page on which to choose and edit the tools.
`

// mostToolsOnScreen is the number of tools whose list still leaves the summary in view.
const mostToolsOnScreen = 10

// inspectFlags say what inspect prints and writes.
type inspectFlags struct {
	all, asJSON bool
	tool        string
	pageFile    string
	overlayFile string
}

func inspectDocument(ctx context.Context, arguments []string, std streams) error {
	var f inspectFlags
	flags := cli.NewFlagSet()
	flags.StringVar(&f.pageFile, "html", "", "write to this `file` a page on which to choose and edit the tools")
	flags.StringVar(&f.tool, "tool", "", "show the tool with this `name` in full")
	flags.StringVar(&f.overlayFile, "write-overlay", "", "write the suggestions to this new `file`, as an overlay")
	flags.BoolVar(&f.all, "all", false, "list every tool and finding after the summary, even in a terminal")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON, for scripts")
	options, err := parseDocumentFlags(flags, connectionFlags(flags), arguments, inspectHelp, std)
	if err != nil {
		return err
	}
	if f.pageFile == "-" || f.overlayFile == "-" {
		return cli.Usagef("--html and --write-overlay take the name of a file, not -")
	}
	parsed, err := parse.Parse(ctx, options)
	if err != nil {
		return err
	}
	console.Warnings(std.err, parsed)
	report, err := inspect.New(parsed)
	if err != nil {
		return err
	}
	if err := f.print(std.out, report); err != nil {
		return err
	}

	if f.overlayFile != "" {
		if err := writeNewFile(f.overlayFile, report.Overlay()); err != nil {
			return fmt.Errorf("--write-overlay: %w", err)
		}
		fmt.Fprintf(std.err, "Wrote %s. Read it, and then pass it with --overlay.\n", f.overlayFile)
	}
	if f.pageFile != "" {
		options.Overlays = withoutSecretURLs(options.Overlays, "OVERLAY")
		options.AllowRefs = withoutSecretURLs(options.AllowRefs, "PREFIX")
		if err := writePage(f.pageFile, page.Input{Options: options, Parsed: parsed, Report: report}); err != nil {
			return fmt.Errorf("--html: %w", err)
		}
		fmt.Fprintf(std.err, "Wrote %s. Open it in a browser.\n", f.pageFile)
	}
	return nil
}

func (f inspectFlags) print(out io.Writer, report *inspect.Report) error {
	if f.tool != "" {
		t, err := report.Find(f.tool)
		if err != nil {
			return fmt.Errorf("--tool: %w", err)
		}
		if f.asJSON {
			return printIndentedJSON(out, t)
		}
		return report.WriteTool(out, t)
	}

	writesFile := f.pageFile != "" || f.overlayFile != ""
	overflowsScreen := console.IsTerminal(out) && len(report.Tools) > mostToolsOnScreen
	switch {
	case f.asJSON:
		return printIndentedJSON(out, report)
	case f.all:
		return report.WriteText(out)
	case writesFile:
		return report.WriteSummary(out)
	case overflowsScreen:
		if err := report.WriteSummary(out); err != nil {
			return err
		}
		_, err := io.WriteString(out, inspectHint)
		return err
	}
	return report.WriteText(out)
}

func printIndentedJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// withoutSecretURLs returns sources as a page may show them, which people pass on. A file keeps its path as it was given.
func withoutSecretURLs(sources []string, placeholder string) []string {
	shown := slices.Clone(sources)
	for i, source := range shown {
		if shownSource(source, placeholder) == placeholder {
			shown[i] = placeholder
		}
	}
	return shown
}

// writeNewFile replaces no file, not even an earlier overlay of suggestions, as a person is meant to edit that.
func writeNewFile(name, content string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is left as it is; name a new file, or delete that one", name)
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

// writePage replaces an earlier page or an empty file, and no other.
func writePage(name string, input page.Input) error {
	earlier, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(earlier) > 0 && !page.IsPage(earlier) {
		return fmt.Errorf("%s is not a page that inspect wrote, and is left as it is; name another file", name)
	}
	var content bytes.Buffer
	if err := page.Write(&content, input); err != nil {
		return err
	}
	return os.WriteFile(name, content.Bytes(), 0o644)
}
