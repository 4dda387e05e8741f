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

// load is one kind of call to the API that all products call.
type load struct {
	name, operation string
	values          map[string]any
	want, unwanted  string // in the result
}

func read(name string, rows int) load {
	return load{name: name, operation: "rows", values: map[string]any{"count": rows}, want: rowName(rows - 1)}
}

// cutRead is a read whose reply is larger than a result may be.
func cutRead(name string, rows int) load {
	l := read(name, rows)
	l.unwanted = l.want
	l.want = "_skip"
	return l
}

func readOfNames(name string, rows int) load {
	l := read(name, rows)
	l.values["_fields"] = []string{"items.name"}
	l.unwanted = "score"
	return l
}

func (p *product) loads() []load {
	text := strings.Repeat("Some words. ", 80)
	encoded := "title=" + noteTitle + "&priority=3&text=" + url.QueryEscape(text) // for a peer that takes a form as one string
	note := map[string]any{"title": noteTitle, "text": text, "priority": 3, "requestBody": encoded}
	content := strings.Repeat("QUJD", uploadBytes/3)
	file := map[string]any{"file": content, "base64": content, "filename": "a.bin"}
	written := rowName(rows1KB - 1)
	loads := []load{
		read("1 KB reply", rows1KB),
		read("30 KB reply", rows30KB),
		{name: "1 KB JSON body", operation: "note", values: note, want: written},
		{name: "1 KB form body", operation: "form", values: note, want: written},
		{name: "30 KB upload", operation: "upload", values: file, want: written},
	}
	if p.isOurs() {
		loads = append(loads, readOfNames("30 KB reply, `_fields`", rows30KB), cutRead("300 KB reply, cut", rows300KB))
	}
	return loads
}

// callers returns, for each client of a session, a function that makes the call and checks its result.
func (l load) callers(ctx context.Context, p *product, s *session) []func() error {
	i := slices.IndexFunc(s.tools, func(tool gjson.Result) bool { return strings.HasSuffix(tool.Get("name").Str, l.operation) })
	if i < 0 {
		return []func() error{func() error { return fmt.Errorf("no tool's name ends in %s", l.operation) }}
	}
	name := s.tools[i].Get("name").Str
	values := arrange(l.values, s.tools[i].Get("inputSchema"))
	maps.Copy(values, p.arguments)
	arguments, _ := json.Marshal(values) // they are all plain JSON values

	var callers []func() error
	for _, client := range s.clients {
		callers = append(callers, func() error {
			result, err := client.Call(ctx, name, arguments)
			if err != nil {
				return err
			}
			return l.check(result)
		})
	}
	return callers
}

func (l load) check(result rpc.Result) error {
	hasWanted := strings.Contains(result.JSON, l.want)
	hasUnwanted := l.unwanted != "" && strings.Contains(result.JSON, l.unwanted)
	if !hasWanted || hasUnwanted || result.Failed() {
		return fmt.Errorf("wrong result: %.200s", result.Text())
	}
	return nil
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
