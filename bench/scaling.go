package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/process"
)

// scaling records how much more it takes to handle ten times as much.
func (b *bench) scaling(ctx context.Context, p *product) {
	record := func(name string, ratio float64, err error) { b.comparison.add(p.name, measure{name, "×"}, ratio, err) }

	few, fewErr := b.generateSynthetic(ctx, p, 1000)
	many, manyErr := b.generateSynthetic(ctx, p, 10_000)
	err := cmp.Or(fewErr, manyErr)
	record("Generate, 10,000 operations against 1,000: time", many.Took.Seconds()/few.Took.Seconds(), err)
	record("Generate, 10,000 operations against 1,000: peak memory", float64(many.Peak)/float64(few.Peak), err)

	short, shortErr := b.callNewProcess(ctx, p, p.stdio, cutRead("", rows300KB))
	long, longErr := b.callNewProcess(ctx, p, p.stdio, cutRead("", rows3MB))
	err = cmp.Or(shortErr, longErr)
	record("Call, 3 MB reply against 300 KB: CPU", long.cpu/short.cpu, err)
	record("Call, 3 MB reply against 300 KB: peak memory", float64(long.peak)/float64(short.peak), err)
}

func (b *bench) generateSynthetic(ctx context.Context, p *product, operations int) (process.Finished, error) {
	spec, err := b.writeFile("synthetic.json", synthetic(operations))
	if err != nil {
		return process.Finished{}, err
	}
	return b.run(ctx, p.generate, b.newTarget(spec))
}

// synthetic returns a document with four operations on each of many kinds of thing, in toolsets of forty.
func synthetic(operations int) string {
	const (
		thing = `{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/ThingKIND"}}},"description":"A thingKIND."}`
		path  = `"/thingKINDs":{
			"get":{"operationId":"listThingKINDs","tags":["setTOOLSET"],"summary":"List thingKINDs",
				"parameters":[{"name":"page","in":"query","schema":{"type":"integer"}}],"responses":{"200":` + thing + `}},
			"post":{"operationId":"createThingKIND","tags":["setTOOLSET"],"summary":"Create a thingKIND",
				"requestBody":` + thing + `,"responses":{"201":` + thing + `}}},
		"/thingKINDs/{id}":{"parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"string"}}],
			"get":{"operationId":"getThingKIND","tags":["setTOOLSET"],"summary":"Get a thingKIND","responses":{"200":` + thing + `}},
			"delete":{"operationId":"deleteThingKIND","tags":["setTOOLSET"],"summary":"Delete a thingKIND",
				"responses":{"204":{"description":"Gone."}}}}`
		schema = `"ThingKIND":{"type":"object","required":["name"],"properties":{"id":{"type":"string","readOnly":true},
			"name":{"type":"string","description":"What people call this thingKIND."},"state":{"type":"string","enum":["open","closed"]},
			"labels":{"type":"array","items":{"type":"string"}}}}`
	)
	var paths, schemas []string
	for kind := range operations / 4 {
		numbers := strings.NewReplacer("KIND", fmt.Sprint(kind), "TOOLSET", fmt.Sprint(kind/10))
		paths = append(paths, numbers.Replace(path))
		schemas = append(schemas, numbers.Replace(schema))
	}
	return fmt.Sprintf(`{"openapi":"3.0.3","info":{"title":"Things","version":"1"},"paths":{%s},"components":{"schemas":{%s}}}`,
		strings.Join(paths, ",\n"), strings.Join(schemas, ",\n"))
}
