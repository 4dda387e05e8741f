package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
)

// scaling records how much more it takes to handle ten times as much.
func (b *bench) scaling(ctx context.Context, c *contender) {
	if !c.isOurs() {
		return
	}
	const operations = 1000
	took, peak, err := b.generateSynthetic(ctx, c, operations)
	took10, peak10, err10 := b.generateSynthetic(ctx, c, 10*operations)
	b.results.add(c, measure{"Generate, 10,000 operations against 1,000: time", "×"}, took10.Seconds()/took.Seconds(), cmp.Or(err, err10))
	b.results.add(c, measure{"Generate, 10,000 operations against 1,000: peak memory", "×"}, float64(peak10)/float64(peak),
		cmp.Or(err, err10))

	spent, err := b.callAfresh(ctx, c, c.stdio, cutRead("", rows300KB))
	spent10, err10 := b.callAfresh(ctx, c, c.stdio, cutRead("", rows3MB))
	b.results.add(c, measure{"Call, 3 MB reply against 300 KB: CPU", "×"}, spent10.cpu/spent.cpu, cmp.Or(err, err10))
	b.results.add(c, measure{"Call, 3 MB reply against 300 KB: peak memory", "×"}, float64(spent10.peak)/float64(spent.peak),
		cmp.Or(err, err10))
}

func (b *bench) generateSynthetic(ctx context.Context, c *contender, operations int) (time.Duration, int64, error) {
	spec := filepath.Join(b.folder, "synthetic.json")
	if err := os.WriteFile(spec, synthetic(operations), 0o644); err != nil {
		return 0, 0, err
	}
	return process.Run(ctx, c.generate.expand(b.newTarget(spec), b.api, ""))
}

// synthetic returns a document with four operations on each of many kinds of thing, in toolsets of forty.
func synthetic(operations int) []byte {
	const (
		thing = `{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/Thing@"}}},"description":"A thing@."}`
		path  = `"/thing@s":{
			"get":{"operationId":"listThing@s","tags":["set~"],"summary":"List thing@s","parameters":[{"name":"page","in":"query","schema":{"type":"integer"}}],"responses":{"200":` + thing + `}},
			"post":{"operationId":"createThing@","tags":["set~"],"summary":"Create a thing@","requestBody":` + thing + `,"responses":{"201":` + thing + `}}},
		"/thing@s/{id}":{"parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"string"}}],
			"get":{"operationId":"getThing@","tags":["set~"],"summary":"Get a thing@","responses":{"200":` + thing + `}},
			"delete":{"operationId":"deleteThing@","tags":["set~"],"summary":"Delete a thing@","responses":{"204":{"description":"Gone."}}}}`
		schema = `"Thing@":{"type":"object","required":["name"],"properties":{"id":{"type":"string","readOnly":true},
			"name":{"type":"string","description":"What people call this thing@."},"state":{"type":"string","enum":["open","closed"]},"labels":{"type":"array","items":{"type":"string"}}}}`
	)
	var paths, schemas []string
	for kind := range operations / 4 {
		numbers := strings.NewReplacer("@", fmt.Sprint(kind), "~", fmt.Sprint(kind/10))
		paths, schemas = append(paths, numbers.Replace(path)), append(schemas, numbers.Replace(schema))
	}
	return fmt.Appendf(nil, `{"openapi":"3.0.3","info":{"title":"Things","version":"1"},"paths":{%s},"components":{"schemas":{%s}}}`,
		strings.Join(paths, ",\n"), strings.Join(schemas, ",\n"))
}
