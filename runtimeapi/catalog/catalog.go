// Package catalog describes an API as plain data: all that a server needs to
// list its tools and forward their calls, and nothing of OpenAPI's versions.
package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// Catalog is one API.
type Catalog struct {
	Prefix       string // starts each tool's and each variable's name
	Title        string
	Version      string
	Description  string
	Instructions string // the author's words to the model
	Server       string // the base URL of operations that name no other; may be only a path
	Schemes      []Scheme
	Toolsets     []Toolset
	Prompts      []Prompt
	Operations   []*Operation
	Definitions  []Definition // sorted by name
}

// ServerOf returns the base URL that the document gives op.
func (c *Catalog) ServerOf(op *Operation) string { return cmp.Or(op.Server, c.Server) }

// NeedsBaseURL reports whether the document leaves some operation's host unknown.
func (c *Catalog) NeedsBaseURL() bool {
	return slices.ContainsFunc(c.Operations, func(op *Operation) bool { return !strings.HasPrefix(c.ServerOf(op), "http") })
}

// Variable returns the name of one of the server's environment variables.
func (c *Catalog) Variable(name string) string {
	return strings.ToUpper(c.Prefix + "_mcp_" + strings.ReplaceAll(name, "-", "_"))
}

// Binary returns the name of the server's executable.
func (c *Catalog) Binary() string { return c.Prefix + "-mcp" }

// URI returns the address of one of the server's resources.
func (c *Catalog) URI(path string) string {
	return strings.ReplaceAll(c.Prefix, "_", "-") + "://" + path
}

// Toolset is a group of operations that can be served alone.
type Toolset struct {
	Name        string
	Description string
}

// Definition is a schema that arguments refer to by "$ref", because it is
// recursive or too large to repeat.
type Definition struct {
	Name   string
	Schema string
}

// Prompt is a message template. "{{name}}" in Text stands for an argument.
type Prompt struct {
	Name        string
	Title       string
	Description string
	Arguments   []PromptArgument
	Text        string
	Tools       []string // the prompt is offered only where all of these are
}

// PromptArgument is a value that a person fills in.
type PromptArgument struct {
	Name        string
	Description string
	Required    bool
}
