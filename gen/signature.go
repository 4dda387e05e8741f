package gen

import (
	"hash/crc32"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// signatures fingerprints each tool, with the shared definitions that its arguments reach.
func signatures(c *catalog.Catalog, formerNames map[string]string) map[string]folder.Signature {
	s := signer{catalog: c, decoder: schema.NewDecoder(c.Definitions), inlinedDigests: map[string]string{}}
	all := make(map[string]folder.Signature, len(c.Operations))
	for _, op := range c.Operations {
		signature := s.sign(op)
		signature.FormerName = formerNames[op.Name]
		all[op.Name] = signature
	}
	return all
}

// signer fingerprints one tool after another.
type signer struct {
	catalog        *catalog.Catalog
	decoder        *schema.Decoder
	inlinedDigests map[string]string // by schema
	content        []byte            // all of the current tool
	lastInlined    []byte            // kept for its memory
}

func (s *signer) sign(op *catalog.Operation) folder.Signature {
	s.content = s.content[:0]
	signature := folder.Signature{
		Effect:      op.Effect,
		Destructive: op.Destructive(),
		Route:       folder.Digest([]byte(op.Method + " " + op.Path + "?" + op.Query)),
	}
	// Each field is moved out of rest, so that one which is not named here still counts.
	rest := *op
	s.add(take(&rest.Name), take(&rest.Effect), take(&rest.Additive))
	signature.Aspects = []folder.Aspect{
		{Name: "title", Sum: s.add(take(&rest.Title))},
		{Name: "description", Sum: s.add(take(&rest.Description), take(&rest.Keywords), take(&rest.Deprecated))},
		{Name: "toolset", Sum: s.add(take(&rest.Toolset))},
		{Name: "route", Sum: s.add(take(&rest.Method), take(&rest.Path), take(&rest.Query), take(&rest.Server))},
		{Name: "security", Sum: s.add(take(&rest.Security), take(&rest.Anonymous))},
		{Name: "body", Sum: s.add(take(&rest.Body))},
		{Name: "paging", Sum: s.add(take(&rest.Pages))},
		{Name: "redaction", Sum: s.add(take(&rest.Redact))},
		{Name: "reply", Sum: s.add(take(&rest.Accept), take(&rest.NoJSON), take(&rest.Output), take(&rest.Headers), take(&rest.Fields))},
	}
	if script := take(&rest.Script); script != nil {
		signature.Route = folder.Digest([]byte(script.Source)) // it has no request by which to be known again
		signature.Aspects = append(signature.Aspects,
			folder.Aspect{Name: "script", Sum: s.add(script)},
			folder.Aspect{Name: "operations", Sum: s.add(s.catalog.Requests(op))})
	}
	signature.Arguments = slices.Grow(signature.Arguments, len(op.Arguments))
	for i := range take(&rest.Arguments) {
		argument := &op.Arguments[i]
		if op.Needs(argument) {
			signature.Required = append(signature.Required, argument.Name)
		}
		signature.Arguments = append(signature.Arguments, folder.Aspect{Name: argument.Name, Sum: s.add(argument, s.inlined(argument))})
	}
	signature.Aspects = append(signature.Aspects, folder.Aspect{Name: "settings", Sum: s.add(&rest)})
	signature.Digest = folder.Digest(s.content)
	return signature
}

// add adds values to the tool's content, and returns their own checksum.
func (s *signer) add(values ...any) uint32 {
	start := len(s.content)
	for _, value := range values {
		s.content, _ = json.Append(s.content, value, 0) // plain data always encodes
	}
	return crc32.ChecksumIEEE(s.content[start:])
}

// inlined returns a digest of the definitions that an argument reaches, or "" if it refers to none.
func (s *signer) inlined(argument *catalog.Argument) string {
	if !strings.Contains(argument.Schema, `"$ref"`) {
		return ""
	}
	if s.inlinedDigests[argument.Schema] == "" {
		s.lastInlined, _ = schema.Inline(s.lastInlined, s.decoder.Decode(argument.Schema), 4*schema.MaxBytes)
		s.inlinedDigests[argument.Schema] = folder.Digest(s.lastInlined)
	}
	return s.inlinedDigests[argument.Schema]
}

// take returns a field's value, and clears the field.
func take[T any](field *T) T {
	value := *field
	*field = *new(T)
	return value
}
