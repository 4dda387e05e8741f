// Package catalog describes an API as plain data: all that a server needs to
// list its tools and forward their calls, and nothing of OpenAPI's versions.
package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// Catalog is one API. parse.Parse makes one from a document, and a generated package holds one as a table.
// A server reads it from many goroutines, so it must not change once it is served.
type Catalog struct {
	// Prefix starts the name of each tool and of each environment variable.
	Prefix string
	// Title, Version and Description come from the document's info, as short plain text.
	Title       string
	Version     string
	Description string
	// Instructions are the author's words to the model, from x-mcp.
	Instructions string
	// Server is the base URL of operations that name no other. It is only a path if the document names no host.
	Server string
	// Schemes are the ways to authenticate, in the document's order.
	Schemes []Scheme
	// Toolsets are sorted by name. Each operation is in one.
	Toolsets []Toolset
	Prompts  []Prompt
	// Operations are sorted by toolset, then by name.
	Operations []*Operation
	// Unlisted are the operations that are no tools, and that only saved scripts can call.
	Unlisted []*Operation
	// Definitions are the schemas that arguments refer to. They must be sorted by name.
	Definitions []Definition
	// LinkLimits bounds where a reply's link to its next page is followed.
	LinkLimits LinkLimits
}

// ServerOf returns the base URL that the document gives op: its own, or else the catalog's.
func (c *Catalog) ServerOf(op *Operation) string { return cmp.Or(op.Server, c.Server) }

// NeedsBaseURL reports whether the document leaves some operation's host unknown,
// so that a server cannot start unless it is given a base URL.
func (c *Catalog) NeedsBaseURL() bool {
	lacksHost := func(op *Operation) bool { return op.Script == nil && !strings.HasPrefix(c.ServerOf(op), "http") }
	return slices.ContainsFunc(c.Operations, lacksHost) || slices.ContainsFunc(c.Unlisted, lacksHost)
}

// Variable returns the name of one of the server's environment variables.
// For the prefix "pets" and the name "base-url", it is PETS_MCP_BASE_URL.
func (c *Catalog) Variable(name string) string {
	return strings.ToUpper(c.Prefix + "_mcp_" + strings.ReplaceAll(name, "-", "_"))
}

// Binary returns the name of the server's executable, such as "pets-mcp".
func (c *Catalog) Binary() string { return c.Prefix + "-mcp" }

// URI returns the address of one of the server's resources. For the prefix "pets" and the path "api/x", it is pets://api/x.
func (c *Catalog) URI(path string) string {
	return strings.ReplaceAll(c.Prefix, "_", "-") + "://" + path
}

// Toolset is a group of operations that can be served alone.
type Toolset struct {
	// Name is in snake case. It comes from x-mcp, a tag or the start of a path.
	Name string
	// Description is that of the tag, if any.
	Description string
}

// Definition is a schema that arguments refer to by "$ref", because it is
// recursive or too large to repeat.
type Definition struct {
	// Name is the whole value of a "$ref" to it.
	Name string
	// Schema is JSON text.
	Schema string
}

// Prompt is a message template. "{{name}}" in Text stands for an argument.
type Prompt struct {
	Name        string
	Title       string
	Description string
	Arguments   []PromptArgument
	Text        string
	// Tools are the names of the tools that Text mentions. The prompt is offered only where all of them are.
	Tools []string
}

// PromptArgument is a value that a person fills in when they choose a prompt.
type PromptArgument struct {
	Name        string
	Description string
	Required    bool
}
