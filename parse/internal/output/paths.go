package output

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/member"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// redact returns the schema of a reply, which may be nil, less the paths of x-mcp's redact.
// A path that names nothing fails the run, as the field that was meant would be shown.
func (d *describer) redact(op *spec.Operation, whole *schema.Schema) *schema.Schema {
	redacted := whole
	for path := range op.Settings.Redact.Items {
		steps := rawjson.SplitPath(path.Text)
		if !path.Scalar() || slices.Contains(steps, "") {
			d.document.Problems.Fail(path.Errorf("x-mcp's redact takes paths like data.tax_ids, not %s", path.JSON()))
			continue
		}
		found, err := member.Find(whole, steps)
		switch {
		case err == nil && !found.Indexed:
			redacted = member.Without(redacted, found.Path)
		case err != nil && !d.someResponseDeclares(op, steps):
			d.document.Problems.Fail(path.Errorf("x-mcp redacts %q, which the reply of %s does not have: %v",
				path.Text, op.Label(), err))
		}
	}
	return redacted
}

// someResponseDeclares reports whether any response, errors included, has a schema with a member at a path.
func (d *describer) someResponseDeclares(op *spec.Operation, steps []string) bool {
	for listed := range d.document.Optional(op.Node.Get("responses")).Members {
		response := d.document.Optional(listed)
		nodes := []*tree.Node{response.Get("schema")}
		for media := range response.Get("content").Members {
			nodes = append(nodes, d.document.Optional(media).Get("schema"))
		}
		for _, node := range nodes {
			s, err := d.converter.Root(node)
			if err != nil || s.Member(steps[0]) == nil {
				continue
			}
			if _, err := member.Find(s, steps); err == nil {
				return true
			}
		}
	}
	return false
}

// checkFields warns of each path in x-mcp's fields that the reply does not have. It reads them as _fields does.
func (d *describer) checkFields(op *spec.Operation, whole *schema.Schema) {
	for path := range op.Settings.Fields.Items {
		steps := rawjson.SplitPath(strings.TrimPrefix(path.Text, "-"))
		startsAtEnvelope := steps[0] == "" || steps[0] == "data" && whole.Member("data") == nil
		if startsAtEnvelope && len(steps) > 1 {
			steps = steps[1:]
		}
		if _, err := member.Find(whole, steps); err != nil && whole.Member(path.Text) == nil {
			unknown := path.Errorf("x-mcp's fields has %q, which the reply of %s does not have: %v", path.Text, op.Label(), err)
			d.document.Problems.Warn(unknown, "")
		}
	}
}
