package runtimeapi

import (
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// prompts returns those whose tools are all on offer.
func (v *view) prompts() []catalog.Prompt {
	return slices.DeleteFunc(slices.Clone(v.server.catalog.Prompts), func(p catalog.Prompt) bool {
		return slices.ContainsFunc(p.Tools, func(name string) bool { return v.operations[name] == nil })
	})
}

func (v *view) addPrompts(server *mcp.Server) {
	for _, prompt := range v.prompts() {
		definition := &mcp.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Description}
		for _, argument := range prompt.Arguments {
			definition.Arguments = append(definition.Arguments,
				&mcp.PromptArgument{Name: argument.Name, Description: argument.Description, Required: argument.Required})
		}
		server.AddPrompt(definition, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			var replacements []string
			for _, argument := range prompt.Arguments {
				replacements = append(replacements, "{{"+argument.Name+"}}", request.Params.Arguments[argument.Name])
			}
			text := &mcp.TextContent{Text: strings.NewReplacer(replacements...).Replace(prompt.Text)}
			return &mcp.GetPromptResult{Description: prompt.Description, Messages: []*mcp.PromptMessage{{Role: "user", Content: text}}}, nil
		})
	}
}
