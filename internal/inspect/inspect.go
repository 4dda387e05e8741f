// Package inspect reports a document's tools, their cost in context, and what would improve them.
package inspect

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// bytesPerToken is the usual rule of thumb for English and JSON.
const bytesPerToken = 4

// Report is all that inspect says.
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

// Tool is a row of the table.
type Tool struct {
	Name        string         `json:"name"`
	Toolset     string         `json:"toolset"`
	Method      string         `json:"method"`
	Path        string         `json:"path"`
	Effect      catalog.Effect `json:"effect"`
	Tokens      int            `json:"tokens"`
	Description string         `json:"description"`
	Position    string         `json:"position"`
}

// Toolset is a total.
type Toolset struct {
	Name   string `json:"name"`
	Tools  int    `json:"tools"`
	Tokens int    `json:"tokens"`
}

// New returns the report on a parsed document.
func New(result *parse.Result) *Report {
	c := result.Catalog
	presenter := tool.Presenter{Decoder: schema.NewDecoder(c.Definitions), Offered: func(string) bool { return true }}
	cost := func(op *catalog.Operation) (tokens int, pruned []string) {
		input, pruned := presenter.Input(op)
		return (len(op.Name) + len(op.Description) + len(input) + bytesPerToken - 1) / bytesPerToken, pruned
	}

	r := &Report{
		Title:    c.Title,
		Prefix:   c.Prefix,
		Filtered: result.Filtered,
		Unusable: result.Unusable,
		Findings: []Finding{},
		Warnings: []string{},
	}
	for _, t := range result.Tools {
		tokens, pruned := cost(t.Operation)
		r.Tools = append(r.Tools,
			Tool{t.Name, t.Toolset, t.Method, t.Path, t.Effect, tokens, t.Description, t.Source.Node.Position().String()})
		r.Findings = append(r.Findings, findings(c.Prefix, t, pruned)...)
		if len(r.Toolsets) == 0 || r.Toolsets[len(r.Toolsets)-1].Name != t.Toolset {
			r.Toolsets = append(r.Toolsets, Toolset{Name: t.Toolset})
		}
		total := &r.Toolsets[len(r.Toolsets)-1]
		total.Tools, total.Tokens, r.Tokens = total.Tools+1, total.Tokens+tokens, r.Tokens+tokens
	}
	r.Findings = append(r.Findings, overCap(result, r.Toolsets)...)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(a.Kind, b.Kind) })

	r.Mode, r.ListedTokens = runtimeapi.ModeDirect, r.Tokens
	if len(c.Operations) > runtimeapi.MostDirectTools {
		r.Mode = runtimeapi.ModeSearch
		r.ListedTokens = listedTokens(c)
	}
	for _, warning := range result.Warnings {
		r.Warnings = append(r.Warnings, warning.String())
	}
	return r
}

// listedTokens returns the cost of the tools that a server with the default options lists.
func listedTokens(c *catalog.Catalog) int {
	noVariables := func(string) string { return "" }
	server, err := runtimeapi.New(c, runtimeapi.Options{BaseURL: "http://localhost/unused", Getenv: noVariables})
	if err != nil {
		return 0 // a parsed catalog always makes a server with these options
	}
	size := 0
	for _, listed := range server.Tools() {
		input, _ := json.Marshal(listed.InputSchema)
		size += len(listed.Name) + len(listed.Description) + len(input)
	}
	return (size + bytesPerToken - 1) / bytesPerToken
}
