package search

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// sample returns a catalog with toolsets s1, s2 and so on, each with as many operations as its number.
func sample(toolsets int) (*catalog.Catalog, []*catalog.Operation) {
	c := &catalog.Catalog{Prefix: "t"}
	var operations []*catalog.Operation
	for size := 1; size <= toolsets; size++ {
		name := fmt.Sprint("s", size)
		c.Toolsets = append(c.Toolsets, catalog.Toolset{Name: name, Description: "About " + name})
		for i := range size {
			operations = append(operations, &catalog.Operation{
				Name: fmt.Sprintf("t_%s_%d", name, i), Toolset: name, Effect: catalog.Read,
				Method: "GET", Path: "/things", Title: "List things", Description: "List things.",
			})
		}
	}
	return c, operations
}

func presenter() tool.Presenter {
	return tool.Presenter{Decoder: schema.NewDecoder(nil), Offered: func(name string) bool { return name != "t_hidden" }}
}

func TestSearch(t *testing.T) {
	c, operations := sample(12)
	finder := NewFinder(c, operations, presenter())
	several := []string{"s1", "things s1", "zxqv"}
	for _, test := range []struct {
		arguments  Arguments
		path, want string
	}{
		{Arguments{Query: "things"}, "tools.#", "5"},
		{Arguments{Query: "things", Limit: 2}, "tools.#", "2"},
		{Arguments{Query: "things", Toolset: "s2"}, "tools.#.name", `["t_s2_0","t_s2_1"]`},
		{Arguments{Query: "zxqv"}, "note", nothingMatches},
		{Arguments{Query: "things", Queries: []string{" ", "things "}}, "tools.#", "5"},
		{Arguments{Query: "s2", Queries: several}, "results.#.query", `["s2","s1","things s1","zxqv"]`},
		{Arguments{Queries: several}, "results.#.tools.#", "[1,3,0]"},
		{Arguments{Queries: several}, "results.0.tools.0.path", "/things"},
		{Arguments{Queries: several}, "results.1.tools.0", `{"name":"t_s1_0","see":"above"}`},
		{Arguments{Queries: several}, "results.#.note", `["` + nothingMatches + `"]`},
		{Arguments{Queries: []string{"things", "thing"}, Limit: mostHits}, "results.#.tools.#", "[25,25]"},
		{Arguments{Query: " "}, "toolsets.1", `{"name":"s2","tools":2,"description":"About s2"}`},
		{Arguments{Toolset: "s3"}, "[tools.#,note]", "[3]"},
		{Arguments{Toolset: "s3", Limit: 2}, "[tools.#,note]", `[2,"Showing 2 of 3. Add a query to find the others."]`},
	} {
		answer, err := finder.Search(test.arguments)
		if got := gjson.Get(answer, test.path).String(); err != nil || got != test.want {
			t.Errorf("%+v: %s is %s, want %s (error %v)", test.arguments, test.path, got, test.want, err)
		}
	}
	if _, err := finder.Search(Arguments{Toolset: "s13"}); err == nil || !strings.Contains(err.Error(), `"s12"`) {
		t.Errorf("an unknown toolset gives %v, want the nearest names", err)
	}
}

func TestOnlyTheLargestOfManyToolsetsAreListed(t *testing.T) {
	answer := listToolsets(tool.Toolsets(sample(mostToolsets + 1)))
	if got, want := gjson.Get(answer, "[toolsets.#,toolsets.0]").Raw, `[200,{"name":"s201","tools":201}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInstructions(t *testing.T) {
	for toolsets, want := range map[int]string{
		1:  "the t_call tool for its effect.",
		3:  "The toolsets are s3, s2, s1.",
		13: "The largest of the 13 toolsets are s13, s12, s11, s10, s9, s8, s7, s6, s5, s4, s3, s2.",
	} {
		if got := Instructions(sample(toolsets)); !strings.HasSuffix(got, want) {
			t.Errorf("%d toolsets: %q does not end with %q", toolsets, got, want)
		}
	}
}

func TestHit(t *testing.T) {
	op := &catalog.Operation{
		Name: "t_x", Method: "PUT", Path: "/x", Effect: catalog.Write, Description: "Set x. More.", Deprecated: true,
		Arguments: []catalog.Argument{
			{Name: "id", In: "query", Required: true, Schema: `{"type":"integer"}`, Suppliers: []string{"t_hidden", "t_list"}},
			{Name: "state", In: "query", Required: true, Schema: `{"type":"string","enum":["on","off"]}`},
			{Name: "tags", In: "query", Required: true, Schema: `{"type":"array","items":{"type":"string"}}`},
			{Name: "value", In: "query", Required: true, Schema: `{}`},
			{Name: "note", In: "query", Schema: `{}`},
		},
	}
	finder := &Finder{presenter: presenter()}
	const want = `{"name":"t_x","method":"PUT","path":"/x","effect":"write","summary":"Set x. (deprecated)",` +
		`"required":{"id":"integer from t_list","state":"on|off","tags":"string[]","value":"any"},"optional":"note"}`
	if got := finder.hit(op); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := finder.hit(&catalog.Operation{Title: "No description"}); !strings.Contains(got, `"summary":"No description"`) {
		t.Errorf("with only a title, got %s", got)
	}
	for i := range 100 {
		op.Arguments = append(op.Arguments, catalog.Argument{Name: fmt.Sprint("option", i), In: "query"})
	}
	if got := finder.hit(op); len(got) > hitBytes || !strings.Contains(got, "option9") {
		t.Errorf("a hit with many arguments has %d bytes: %s", len(got), got)
	}
}

func TestDescribeShowsTheShapeOfTheReply(t *testing.T) {
	const text = `{"type":["string","null"]}`
	for output, want := range map[string]string{
		"":                                     "",
		text:                                   "string",
		`{"type":["array","null"],"items":{}}`: "any[]",
		`{"properties":{"items":{"items":{"properties":{"id":` + text + `}}},"meta":{"type":["object","null"]}}}`: "{items:{id:string}[],meta:object}",
		`{"properties":{"@odata.next":` + text + `,"2fa":{},"":{},"_a1":{}}}`:                                     `{"@odata.next":string,"2fa":any,"":any,_a1:any}`,
	} {
		op := &catalog.Operation{Name: "t_x", Effect: catalog.Read, Output: output}
		description, err := Describe(&catalog.Catalog{Prefix: "t"}, op, nil, presenter(), "")
		if got := gjson.Get(description, "reply").Str; err != nil || got != want {
			t.Errorf("%s is shown as %s, want %s (error %v)", output, got, want, err)
		}
	}
}

// Every request to a model pays for these tools.
func TestTheToolsStaySmall(t *testing.T) {
	const mostBytes = 2550
	c := &catalog.Catalog{Prefix: "github_v3_rest"}
	tools := []*mcp.Tool{FindTool(c, 1000).Definition(), DescribeTool(c).Definition()}
	for _, effect := range catalog.Effects() {
		tools = append(tools, CallTool(c, effect).Definition())
	}
	if listed, err := json.Marshal(tools); err != nil || len(listed) > mostBytes {
		t.Errorf("the tools take %d bytes, want at most %d (error %v)", len(listed), mostBytes, err)
	}
}

func TestDescribeNamesTheSuppliersThatAreOffered(t *testing.T) {
	op := &catalog.Operation{Name: "t_x", Effect: catalog.Read, Arguments: []catalog.Argument{
		{Name: "id", In: "query", Schema: `{}`, Suppliers: []string{"t_hidden", "t_list", "t_find"}},
		{Name: "owner", In: "query", Schema: `{}`, Suppliers: []string{"t_hidden"}},
	}}
	description, err := Describe(&catalog.Catalog{Prefix: "t"}, op, nil, presenter(), "")
	if got, want := gjson.Get(description, "suppliers").Raw, `{"id":["t_list","t_find"]}`; err != nil || got != want {
		t.Errorf("got %s, want %s (error %v)", got, want, err)
	}
}
