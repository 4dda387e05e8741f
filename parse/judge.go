package parse

import (
	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/effect"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// judge returns the effect of each operation. drafts are in the same order.
func judge(operations []*spec.Operation, drafts []describe.Draft) []effect.Verdict {
	type wordingAtPath struct{ path, summary string }
	sharing := map[wordingAtPath][]*spec.Operation{}
	for i, op := range operations {
		key := wordingAtPath{op.Path, drafts[i].Summary}
		sharing[key] = append(sharing[key], op)
	}

	verdicts := make([]effect.Verdict, len(operations))
	for i, op := range operations {
		evidence := effect.Evidence{Method: op.Method, Path: op.Template, ID: op.ID, Creates: op.Reply.Created}
		if !op.DescribedByPath {
			evidence.Description = drafts[i].Text
		}
		if !op.DescribedByPath && !drafts[i].Derived {
			evidence.Summary = drafts[i].Summary
		}
		for _, other := range sharing[wordingAtPath{op.Path, drafts[i].Summary}] {
			if other != op {
				evidence.SameSummary = append(evidence.SameSummary, other.ID)
			}
		}
		verdicts[i] = withSettings(effect.Judge(evidence), op.Settings)
	}
	return verdicts
}

// withSettings lets the author's word overrule what was inferred.
func withSettings(inferred effect.Verdict, settings spec.Settings) effect.Verdict {
	if settings.Effect == "" && !settings.Changes {
		return inferred
	}
	verdict := effect.Verdict{Effect: inferred.Effect}
	if settings.Effect != "" {
		verdict.Effect = settings.Effect
	} else if inferred.Effect == catalog.Read {
		verdict.Effect = catalog.Write
	}
	verdict.Additive = verdict.Effect == catalog.Write && inferred.Additive && !settings.Destructive
	verdict.Appends = verdict.Effect == catalog.Write && inferred.Appends
	return verdict
}
