package gen

import (
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// signatures fingerprints each tool, with the shared definitions that its arguments reach.
func signatures(c *catalog.Catalog, formerNames map[string]string) map[string]folder.Signature {
	decoder := schema.NewDecoder(c.Definitions)
	inlinedDigests := map[string]string{} // by schema
	all := make(map[string]folder.Signature, len(c.Operations))
	var content []byte
	for _, op := range c.Operations {
		content, _ = json.Append(content[:0], op, 0) // plain data always encodes
		signature := folder.Signature{
			Effect:      op.Effect,
			Destructive: op.Destructive(),
			Route:       folder.Digest([]byte(op.Method + " " + op.Path + "?" + op.Query)),
			FormerName:  formerNames[op.Name],
		}
		for i := range op.Arguments {
			argument := &op.Arguments[i]
			if op.Needs(argument) {
				signature.Required = append(signature.Required, argument.Name)
			}
			if inlinedDigests[argument.Schema] == "" && strings.Contains(argument.Schema, `"$ref"`) {
				inlined, _ := schema.Inline(decoder.Decode(argument.Schema), 4*schema.MaxBytes)
				inlinedDigests[argument.Schema] = folder.Digest([]byte(inlined))
			}
			content = append(content, inlinedDigests[argument.Schema]...)
		}
		signature.Digest = folder.Digest(content)
		all[op.Name] = signature
	}
	return all
}
