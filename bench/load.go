package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// load is one kind of call to the benchmark's API.
type load struct {
	name, operation string
	values          map[string]any
	want, unwanted  string // in the result
	oursOnly        bool
}

func read(name string, rows int) load {
	return load{name: name, operation: "rows", values: map[string]any{"count": rows}, want: rowName(rows - 1)}
}

// cutRead is a read whose reply is larger than a result may be.
func cutRead(name string, rows int) load {
	l := read(name, rows)
	l.want, l.unwanted, l.oursOnly = "_skip", l.want, true
	return l
}

func (c *contender) loads() []load {
	text := strings.Repeat("Some words. ", 80)
	encoded := "title=" + noteTitle + "&priority=3&text=" + url.QueryEscape(text) // for a peer that takes a form as one string
	note := map[string]any{"title": noteTitle, "text": text, "priority": 3, "requestBody": encoded}
	file := strings.Repeat("QUJD", uploadBytes/3)
	fields := read("30 KB reply, `_fields`", rows30KB)
	fields.values["_fields"], fields.unwanted, fields.oursOnly = []string{"items.name"}, "score", true
	written := rowName(rows1KB - 1)
	return slices.DeleteFunc([]load{
		read("1 KB reply", rows1KB),
		read("30 KB reply", rows30KB),
		{name: "1 KB JSON body", operation: "note", values: note, want: written},
		{name: "1 KB form body", operation: "form", values: note, want: written},
		{
			name:      "30 KB upload",
			operation: "upload",
			values:    map[string]any{"file": file, "base64": file, "filename": "a.bin"},
			want:      written,
		},
		fields,
		cutRead("300 KB reply, cut", rows300KB),
	}, func(l load) bool { return l.oursOnly && !c.isOurs() })
}

// caller returns a function that makes the call and checks its result.
func (l load) caller(ctx context.Context, c *contender, client *rpc.Client, tools []gjson.Result) func() error {
	i := slices.IndexFunc(tools, func(tool gjson.Result) bool { return strings.HasSuffix(tool.Get("name").Str, l.operation) })
	if i < 0 {
		return func() error { return fmt.Errorf("no tool's name ends in %s", l.operation) }
	}
	name, values := tools[i].Get("name").Str, arrange(l.values, tools[i].Get("inputSchema"))
	maps.Copy(values, c.arguments)
	arguments, _ := json.Marshal(values) // they are all plain JSON values
	return func() error {
		result, err := client.Call(ctx, name, arguments)
		if err == nil &&
			(!strings.Contains(result.JSON, l.want) || l.unwanted != "" && strings.Contains(result.JSON, l.unwanted) || result.Failed()) {
			err = fmt.Errorf("wrong result: %.200s", result.Text())
		}
		return err
	}
}

// arrange puts values where a schema has their names, since each peer nests arguments in its own way.
func arrange(values map[string]any, schema gjson.Result) map[string]any {
	arguments := map[string]any{}
	for name, property := range schema.Get("properties").All() {
		if nested := arrange(values, property); len(nested) > 0 {
			arguments[name.Str] = nested
		} else if value, known := values[name.Str]; known {
			arguments[name.Str] = value
		}
	}
	return arguments
}
