package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

// The interfaces through which a document is read.
const (
	byGenerate = "`generate`"
	byServe    = "`serve`, to the tool list"
	byParse    = "`parse.Parse`"
	byInspect  = "`inspect`"
	byPage     = "`inspect --html`"
)

func newDocumentTable() *table {
	return newTable("Time (ms)", "Against no overlay", againstBaseline, byGenerate, byServe, byParse, byInspect, byPage)
}

// reading is one document, with or without an overlay.
type reading struct {
	spec     string
	overlays []string
	// tools is the number of the document's tools, and edited the number of those that the overlay describes anew.
	tools, edited int
}

// documentFeatures times overlays and the page of inspect.
func (b *bench) documentFeatures(ctx context.Context, p *product) {
	b.timeDocument(ctx, p, "Small document", b.small)
	b.timeDocument(ctx, p, "Large document", b.large)
}

func (b *bench) timeDocument(ctx context.Context, p *product, name, spec string) {
	plain := measure{name: name}
	overlaid := measure{name: name + ", with an action for each operation"}
	b.documents.baselines[overlaid] = plain
	o, err := b.overlayFor(ctx, spec)
	if err != nil {
		b.documents.add(byParse, plain, 0, err)
		return
	}
	b.timeReading(ctx, p, plain, reading{spec: spec, tools: o.actions})
	b.timeReading(ctx, p, overlaid, reading{spec: spec, overlays: []string{o.file}, tools: o.actions, edited: o.actions})
}

func (b *bench) timeReading(ctx context.Context, p *product, m measure, r reading) {
	record := func(column string, timeOne func(context.Context, *product, reading) (time.Duration, error)) {
		took, err := timeOne(ctx, p, r)
		b.documents.add(column, m, milliseconds(took), err)
	}
	record(byGenerate, b.timeGenerate)
	record(byServe, b.timeServe)
	record(byParse, timeParse)
	record(byInspect, b.timeInspect)
	record(byPage, b.timePage)
}

func (r reading) withOverlays(c command) command {
	for _, file := range r.overlays {
		c = c.with("--overlay", file)
	}
	return c
}

func (b *bench) timeGenerate(ctx context.Context, p *product, r reading) (time.Duration, error) {
	t := b.newTarget(r.spec)
	finished, err := b.run(ctx, r.withOverlays(p.generate), t)
	if err != nil {
		return 0, err
	}
	files, err := filepath.Glob(filepath.Join(t.out, "*.go"))
	if err != nil {
		return 0, err
	}
	return finished.Took, errors.Join(r.checkFiles(files...), os.RemoveAll(t.out))
}

func (b *bench) timeServe(ctx context.Context, p *product, r reading) (time.Duration, error) {
	started := b.start(ctx, r.withOverlays(p.serve.with("--mode", "direct")), target{spec: r.spec})
	var descriptions strings.Builder
	for _, tool := range started.tools {
		descriptions.WriteString(tool.Get("description").Raw)
	}
	return started.took, cmp.Or(started.err, r.checkEdits(descriptions.String()))
}

func timeParse(ctx context.Context, _ *product, r reading) (time.Duration, error) {
	began := time.Now()
	parsed, err := parse.Parse(ctx, parse.Options{Spec: r.spec, Overlays: r.overlays})
	took := time.Since(began)
	if err != nil {
		return 0, err
	}
	var descriptions strings.Builder
	for _, tool := range parsed.Tools {
		descriptions.WriteString(tool.Description)
	}
	return took, r.checkEdits(descriptions.String())
}

func (b *bench) timeInspect(ctx context.Context, p *product, r reading) (time.Duration, error) {
	finished, err := b.run(ctx, r.withOverlays(p.inspect), target{spec: r.spec})
	if err == nil && !strings.Contains(strings.ReplaceAll(finished.Output, ",", ""), fmt.Sprint(r.tools, " tools")) {
		err = fmt.Errorf("the report does not count %d tools: %.200s", r.tools, finished.Output)
	}
	return finished.Took, err
}

func (b *bench) timePage(ctx context.Context, p *product, r reading) (time.Duration, error) {
	page := b.newTarget(r.spec)
	finished, err := b.run(ctx, r.withOverlays(p.inspect.with("--html", "{out}")), page)
	if err != nil {
		return 0, err
	}
	return finished.Took, errors.Join(r.checkFiles(page.out), os.Remove(page.out))
}

func (r reading) checkFiles(files ...string) error {
	var text strings.Builder
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		text.Write(content)
	}
	return r.checkEdits(text.String())
}

// checkEdits passes an output that has each description of the overlay, or none if there is no overlay.
func (r reading) checkEdits(output string) error {
	found := map[string]bool{}
	for _, description := range regexp.MustCompile(editedDescription+`\d+`).FindAllString(output, -1) {
		found[description] = true
	}
	if output == "" || len(found) != r.edited {
		return fmt.Errorf("%d bytes of output have %d of the overlay's descriptions, not %d", len(output), len(found), r.edited)
	}
	return nil
}

// editedDescription, with a number after it, is what an overlay makes of each description.
const editedDescription = "Described by the action "

// overlay is a file with an action for each operation of a document, such as the page of inspect writes.
type overlay struct {
	file    string
	actions int
}

// overlayFor writes a document's overlay when it is first needed.
func (b *bench) overlayFor(ctx context.Context, spec string) (overlay, error) {
	if o, written := b.overlays[spec]; written {
		return o, nil
	}
	parsed, err := parse.Parse(ctx, parse.Options{Spec: spec})
	if err != nil {
		return overlay{}, err
	}
	var text strings.Builder
	text.WriteString("overlay: 1.0.0\ninfo: {title: Descriptions, version: '1'}\nactions:\n")
	for i, tool := range parsed.Tools {
		target, _ := json.Marshal(inspect.Target(tool)) // a string always has JSON
		fmt.Fprintf(&text, "  - target: %s\n    update: {x-mcp: {description: %s%d.}}\n", target, editedDescription, i)
	}
	file, err := b.writeFile(fmt.Sprint("overlay", len(b.overlays), ".yaml"), text.String())
	if err != nil {
		return overlay{}, err
	}
	b.overlays[spec] = overlay{file: file, actions: len(parsed.Tools)}
	return b.overlays[spec], nil
}
