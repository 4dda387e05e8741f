// Package inspect reports a document's tools, their cost in context, and what would improve them.
package inspect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

// BytesPerToken is the usual rule of thumb for English and JSON.
const BytesPerToken = 4

// Report is all that inspect says. Its JSON form is the output of inspect --json.
type Report struct {
	Title  string `json:"title"`
	Prefix string `json:"prefix"`
	// Mode is the one that a server would choose, and ListedTokens the cost of its list.
	Mode         runtimeapi.Mode `json:"mode"`
	ListedTokens int             `json:"listed_tokens"`
	// Tokens is the cost of every tool's name, description and input schema.
	Tokens   int       `json:"tokens"`
	Filtered int       `json:"filtered"`
	Unusable int       `json:"unusable"`
	Tools    []Tool    `json:"tools"`
	Toolsets []Toolset `json:"toolsets"`
	Findings []Finding `json:"findings"`
	Warnings []string  `json:"warnings"`
}

// Tool is one tool's row in the report. Tokens is the cost of its name, description and input schema.
type Tool struct {
	Name        string         `json:"name"`
	Toolset     string         `json:"toolset"`
	Method      string         `json:"method"`
	Path        string         `json:"path"`
	Effect      catalog.Effect `json:"effect"`
	Tokens      int            `json:"tokens"`
	Description string         `json:"description"`
	Position    string         `json:"position"`
	Title       string         `json:"title"`
	OperationID string         `json:"operation_id,omitempty"`
	// InputSchema and OutputSchema are as a server lists them. A tool whose reply is not described has no OutputSchema.
	InputSchema  json.RawMessage `json:"input_schema"`
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`

	// Parsed has what the JSON form leaves out.
	Parsed *parse.Tool `json:"-"`
}

// Toolset is the number and the cost of one toolset's tools.
type Toolset struct {
	Name   string `json:"name"`
	Tools  int    `json:"tools"`
	Tokens int    `json:"tokens"`
}

// New returns the report on a parsed document.
func New(result *parse.Result) (*Report, error) {
	c := result.Catalog
	r := &Report{
		Title:    c.Title,
		Prefix:   c.Prefix,
		Filtered: result.Filtered,
		Unusable: result.Unusable,
		Findings: []Finding{},
		Warnings: []string{},
	}
	presenter := NewPresenter(c)
	sameSummary := sameSummaries(result.Tools)
	for _, t := range result.Tools {
		input, pruned := presenter.Input(t.Operation)
		r.addTool(t, input)
		r.Findings = append(r.Findings, toolFindings(t, sameSummary[t], pruned)...)
	}
	r.Findings = append(r.Findings, overClientLimit(result, r.Toolsets)...)
	r.Findings = append(r.Findings, weakPrefix(result)...)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(a.Kind, b.Kind) })
	for _, warning := range result.Warnings {
		r.Warnings = append(r.Warnings, warning.String())
	}

	if len(c.Operations) <= runtimeapi.MostDirectTools {
		r.Mode = runtimeapi.ModeDirect
		r.ListedTokens = r.Tokens
		return r, nil
	}
	listed, err := listedTokens(c)
	if err != nil {
		return nil, fmt.Errorf("measuring the list of tools: %w", err)
	}
	r.Mode = runtimeapi.ModeSearch
	r.ListedTokens = listed
	return r, nil
}

// NewPresenter returns the presenter of a server that offers all of a catalog's tools.
func NewPresenter(c *catalog.Catalog) tool.Presenter {
	return tool.Presenter{Decoder: schema.NewDecoder(c.Definitions), Offered: func(string) bool { return true }}
}

// Find returns the tool that has a name, with or without the prefix, or else an operation id.
func (r *Report) Find(name string) (*Tool, error) {
	names := make([]string, len(r.Tools))
	for i, t := range r.Tools {
		names[i] = t.Name
	}
	prefixed := r.Prefix + "_" + strings.TrimPrefix(name, r.Prefix+"_")
	i := slices.Index(names, prefixed)
	if i < 0 {
		i = slices.IndexFunc(r.Tools, func(t Tool) bool { return t.OperationID == name })
	}
	if i >= 0 {
		return &r.Tools[i], nil
	}
	if near := wording.Nearest(prefixed, names, 1); len(near) > 0 {
		return nil, fmt.Errorf("no tool that is kept is named %q; did you mean %s?", name, near[0])
	}
	return nil, fmt.Errorf("no tool that is kept is named %q; inspect --all lists them", name)
}

// FindingsByTool groups the findings by the name of their tool. Those on the whole document are under "".
func (r *Report) FindingsByTool() map[string][]Finding {
	byTool := map[string][]Finding{}
	for _, f := range r.Findings {
		byTool[f.Tool] = append(byTool[f.Tool], f)
	}
	return byTool
}

// addTool adds a row, and counts it in the totals. The tools of one toolset come together.
func (r *Report) addTool(t *parse.Tool, input string) {
	cost := tokens(len(t.Name) + len(t.Description) + len(input))
	r.Tools = append(r.Tools, Tool{
		Name:         t.Name,
		Toolset:      t.Toolset,
		Method:       t.Method,
		Path:         t.Path,
		Effect:       t.Effect,
		Tokens:       cost,
		Description:  t.Description,
		Position:     t.Position().String(),
		Title:        t.Title,
		OperationID:  t.ID,
		InputSchema:  json.RawMessage(input),
		OutputSchema: json.RawMessage(tool.Output(t.Operation)),
		Parsed:       t,
	})
	if len(r.Toolsets) == 0 || r.Toolsets[len(r.Toolsets)-1].Name != t.Toolset {
		r.Toolsets = append(r.Toolsets, Toolset{Name: t.Toolset})
	}
	toolset := &r.Toolsets[len(r.Toolsets)-1]
	toolset.Tools++
	toolset.Tokens += cost
	r.Tokens += cost
}

// listedTokens returns the cost of the tools that a server with the default options lists. That server sends nothing.
func listedTokens(c *catalog.Catalog) (int, error) {
	noVariables := func(string) string { return "" }
	options := runtimeapi.Options{BaseURL: "http://localhost/unused", Getenv: noVariables, Scripts: script.Engine{}}
	server, err := runtimeapi.New(c, options)
	if err != nil {
		return 0, err
	}
	size := 0
	for _, listed := range server.Tools() {
		input, err := json.Marshal(listed.InputSchema)
		if err != nil {
			return 0, err
		}
		size += len(listed.Name) + len(listed.Description) + len(input)
	}
	return tokens(size), nil
}

func tokens(bytes int) int { return (bytes + BytesPerToken - 1) / BytesPerToken }
