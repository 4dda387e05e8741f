package page

import (
	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// data is all that the scripts know. It holds each outcome that a choice can have, so that they repeat few of parse's rules.
type data struct {
	Title    string `json:"title"`
	Prefix   string `json:"prefix"`
	Document string `json:"document"`
	LeftOut  int    `json:"leftOut"`
	// OverlayFile is the name of the download, and Command the one that uses it.
	OverlayFile string `json:"overlayFile"`
	Command     string `json:"command"`
	// TakenNames are those of all the document's operations. Giving one to another tool would rename its owner.
	TakenNames []string          `json:"takenNames"`
	Limits     limits            `json:"limits"`
	Tools      []toolData        `json:"tools"`
	Findings   []inspect.Finding `json:"findings"`
	Warnings   []string          `json:"warnings"`
}

type limits struct {
	BytesPerToken        int `json:"bytesPerToken"`
	DirectTools          int `json:"directTools"`
	NameBytes            int `json:"nameBytes"`
	DescriptionBytes     int `json:"descriptionBytes"`
	PreferredSchemaBytes int `json:"preferredSchemaBytes"`
	SchemaBytes          int `json:"schemaBytes"`
}

type toolData struct {
	Name    string         `json:"name"`
	Toolset string         `json:"toolset"`
	Effect  catalog.Effect `json:"effect"`
	// Wording is the part of the description that a person edits.
	Wording string `json:"wording"`
	// NameMayMove says that the name was chosen with regard to others, and so may change when one of those does.
	NameMayMove bool   `json:"nameMayMove,omitempty"`
	NameUsedBy  string `json:"nameUsedBy,omitempty"`
	// IsScript marks a saved script, which the page counts but cannot change.
	IsScript bool `json:"isScript"`
	// SameSummaryAs is the one other tool that has the same summary. Once that is described anew, neither needs to name its path.
	SameSummaryAs string `json:"sameSummaryAs,omitempty"`
	// PagedBy are the arguments without which the tool has no pages.
	PagedBy   []string                      `json:"pagedBy,omitempty"`
	Arguments []argumentData                `json:"arguments"`
	ByEffect  map[catalog.Effect]effectData `json:"byEffect"`
	Operation operationData                 `json:"operation"`
}

// effectData is what a tool's effect decides.
type effectData struct {
	Description string `json:"description"`
	// Notes follow a description that a person writes.
	Notes string `json:"notes"`
	// OwnArguments are the server's, such as _fields.
	OwnArguments []argumentData `json:"ownArguments"`
}

func newData(input Input) data {
	report := input.Report
	document := input.Parsed.Position().File
	file := overlayFile(report.Prefix, input.Options.Overlays)
	d := data{
		Title:       report.Title,
		Prefix:      report.Prefix,
		Document:    wording.Line(document),
		LeftOut:     report.Filtered + report.Unusable,
		OverlayFile: file,
		Command:     generateCommand(document, input.Options, file),
		TakenNames:  input.Parsed.AllNames(),
		Limits: limits{
			BytesPerToken:        inspect.BytesPerToken,
			DirectTools:          runtimeapi.MostDirectTools,
			NameBytes:            parse.LongestName,
			DescriptionBytes:     parse.LongestDescription,
			PreferredSchemaBytes: schema.PreferredBytes,
			SchemaBytes:          schema.MaxBytes,
		},
		Findings: report.Findings,
		Warnings: report.Warnings,
	}
	presenter := inspect.NewPresenter(input.Parsed.Catalog)
	pairs := summaryPairs(input.Parsed.Tools)
	for _, t := range report.Tools {
		d.Tools = append(d.Tools, toolData{
			Name:          t.Name,
			Toolset:       t.Toolset,
			Effect:        t.Effect,
			Wording:       t.Parsed.Wording(),
			NameMayMove:   t.Name != t.Parsed.WholeName || t.Parsed.FormerName != "",
			NameUsedBy:    wording.Line(t.Parsed.NameUsedBy),
			IsScript:      t.Parsed.Script != nil,
			SameSummaryAs: pairs[t.Parsed.Label],
			PagedBy:       pagedBy(t.Parsed.Operation),
			Arguments:     newArguments(presenter, t),
			ByEffect:      newEffects(t.Parsed),
			Operation:     newOperation(t.Parsed),
		})
	}
	return d
}

// summaryPairs returns, by a tool's label, the name of the other that has its summary, where there is just one.
func summaryPairs(tools []*parse.Tool) map[string]string {
	pairs := map[string]string{}
	for _, t := range tools {
		if _, isSecond := pairs[t.SameSummaryAs]; isSecond {
			pairs[t.SameSummaryAs] = ""
		} else {
			pairs[t.SameSummaryAs] = t.Name
		}
	}
	// In a larger group, the first is named by all the others, and the second by the first alone.
	for _, t := range tools {
		if pairs[t.SameSummaryAs] != t.Name {
			pairs[t.Label] = ""
		}
	}
	return pairs
}

func pagedBy(op *catalog.Operation) (names []string) {
	if op.Pages != nil && op.Pages.NextLink != "" {
		return nil
	}
	for _, a := range op.Arguments {
		if a.Paging != "" {
			names = append(names, a.Name)
		}
	}
	return names
}

func newEffects(t *parse.Tool) map[catalog.Effect]effectData {
	byEffect := map[catalog.Effect]effectData{}
	for _, effect := range catalog.Effects() {
		op, notes := t.WithEffect(effect)
		own := []argumentData{}
		for _, a := range tool.Arguments(op) {
			if a.In == "" {
				own = append(own, argumentData{Name: a.Name, Schema: a.Schema})
			}
		}
		byEffect[effect] = effectData{Description: op.Description, Notes: notes, OwnArguments: own}
	}
	return byEffect
}
