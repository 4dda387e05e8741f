package tests

import (
	"cmp"
	"net/http"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

const (
	curatedQuery = `parameters: [{name: q, in: query, schema: {type: string}}, {name: limit, in: query, schema: {type: integer}},
		{name: expand, in: query, schema: {type: string}}, {name: o, in: query, schema: {type: object, additionalProperties: true}},
		{name: filter, in: query, style: deepObject, schema: {type: object, properties: {tenant: {type: string}, kind: {type: string}}}}]`
	curatedFields = `properties: {name: {type: string}, role: {type: string},
		address: {type: object, properties: {city: {type: string}, country: {type: string}}},
		lines: {type: array, items: {type: object, properties: {sku: {type: string}, currency: {type: string}}}}}`
	curatedObject = "{type: object, " + curatedFields + "}"
	curatedMap    = "{type: object, additionalProperties: true, " + curatedFields + "}"
)

func TestCuratedArgumentsAreSent(t *testing.T) {
	asJSON := optionalJSONBody(curatedObject)
	whole := optionalJSONBody(curatedMap)
	for _, c := range []struct{ name, document, call, line, body string }{
		{"renamed, with a default", curated("GET /x", "arguments: {q: {name: email}, limit: {default: 20}}", curatedQuery), `{"email":"a"}`, "/x?q=a&limit=20", ""},
		{"a default gives way", curated("GET /x", "arguments: {limit: {default: 20}}", curatedQuery), `{"limit":3}`, "/x?limit=3", ""},
		{"names are swapped", curated("GET /x", "arguments: {q: {name: expand}, expand: {name: q}}", curatedQuery), `{"q":"a"}`, "/x?expand=a", ""},
		{"a hidden name is reused", curated("GET /x", "arguments: {q: {name: expand}, expand: false}", curatedQuery), `{"expand":"a"}`, "/x?q=a", ""},
		{"hidden with a default", curated("GET /x", "arguments: {limit: {enabled: false, default: 5}}", curatedQuery), `{}`, "/x?limit=5", ""},
		{"a renamed path", curated("GET /x/{id}", "arguments: {id: {name: who}}", ""), `{"who":"a"}`, "/x/a", ""},
		{"a hidden field is not null", curated("POST /x", `arguments: {"*": false, name: true}`, asJSON), `{"name":"a"}`, "/x", `{"name":"a"}`},
		{"nested in what is given", curated("POST /x", "fixed: {address.country: SE}", asJSON), `{"address":{"city":"L"}}`, "/x", `{"address":{"city":"L","country":"SE"}}`},
		{"nested in what is not given", curated("POST /x", "fixed: {address.country: SE}", asJSON), `{}`, "/x", `{"address":{"country":"SE"}}`},
		{"nested in what is hidden", curated("POST /x", `fixed: {address.country: SE}, arguments: {"*": false}`, asJSON), `{}`, "/x", `{"address":{"country":"SE"}}`},
		{"nested in each item", curated("POST /x", "fixed: {lines.currency: sek}", asJSON), `{"lines":[{"sku":"a"},{}]}`, "/x", `{"lines":[{"sku":"a","currency":"sek"},{"currency":"sek"}]}`},
		{"no list is made up", curated("POST /x", "fixed: {'lines[].currency': sek}", asJSON), `{"name":"a"}`, "/x", `{"name":"a"}`},
		{"nested in a whole body", curated("POST /x", "fixed: {address.country: SE}", whole), `{"body":{"z":1}}`, "/x", `{"z":1,"address":{"country":"SE"}}`},
		{"nested and unchecked", curated("POST /x", "fixed: {address.country: SE}", asJSON), `{"address":{"city":1},"_unchecked":true}`, "/x", `{"address":{"city":1,"country":"SE"}}`},
		{"nested in a query", curated("GET /x", "fixed: {filter.tenant: a}", curatedQuery), `{"filter":{"kind":"b"}}`, "/x?filter%5Bkind%5D=b&filter%5Btenant%5D=a", ""},
		{"a patch has no defaults", curated("PATCH /x", "arguments: {name: {default: a}}", asJSON), `{"_media_type":"application/json-patch+json","body":[]}`, "/x", `[]`},
	} {
		t.Run(c.name, func(t *testing.T) { wantSent(t, c.document, c.call, c.line, c.body) })
	}
}

func TestModelCannotSetWhatIsHiddenOrFixed(t *testing.T) {
	const steps = `{"_media_type":"application/json-patch+json","body":[{"op":"add","path":"/role","value":"x"}]}`
	asJSON := optionalJSONBody(curatedObject)
	whole := optionalJSONBody(curatedMap)
	marked := optionalJSONBody(`{type: object, properties: {role: {type: string, x-mcp: false},
		owner: {allOf: [{type: object, properties: {admin: {type: boolean}}}, {properties: {admin: {x-mcp: false}}}]},
		teams: {type: object, additionalProperties: {type: object, properties: {admin: {type: boolean, x-mcp: false}}}}}}`)
	spread := `requestBody: {content: {application/x-www-form-urlencoded: {encoding: {o: {style: form, explode: true}},
		schema: {type: object, properties: {role: {type: string}, o: {type: object}}}}}}`
	for _, c := range []struct {
		document string
		calls    []string
	}{
		{curated("GET /x", "arguments: {expand: false}", curatedQuery), []string{
			`{"expand":"a"}`, `{"expand":"a","_unchecked":true}`, `{"o":{"Expand":"a"}}`,
		}},
		{curated("GET /x", "arguments: {q: {name: email}}", curatedQuery), []string{`{"q":"a"}`}},
		{curated("GET /x", "fixed: {filter.tenant: a}", curatedQuery), []string{
			`{"filter":{"tenant":"b"}}`, `{"filter":{"tenant][":"b"}}`, `{"o":{"filter[tenant]":"b"}}`, `{"filter":"b","_unchecked":true}`,
		}},
		{curated("PATCH /x", "arguments: {role: false}", asJSON), []string{`{"role":"x"}`, `{"body":{"role":"x"}}`, steps}},
		{curated("PATCH /x", "arguments: {role: false}", whole), []string{
			`{"body":{"role":"x"}}`, `{"body":{"ROLE":"x"},"_unchecked":true}`, `{"body":"role=x","_unchecked":true}`, steps,
		}},
		{curated("PATCH /x", `arguments: {"*": false, name: true}`, whole), []string{`{"body":{"role":"x"}}`}},
		{curated("PATCH /x", "arguments: {body: false}", whole), []string{`{"body":{"role":"x"}}`, steps}},
		{curated("PATCH /x", "fixed: {address.country: SE}", asJSON), []string{
			`{"address":{"country":"NO"}}`, `{"address":{"Country":"NO"},"_unchecked":true}`, `{"address":[],"_unchecked":true}`,
			`{"address":null,"_media_type":"application/merge-patch+json"}`, `{"address":"{\"country\":\"NO\"}"}`, steps,
		}},
		{curated("POST /x", "fixed: {address.country: SE}", whole), []string{`{"body":{"Address":{"country":"NO"}}}`, `{"body":{"address[country]":"NO"}}`}},
		{curated("POST /x", "arguments: {lines.currency: false}", asJSON), []string{`{"lines":[{},{"currency":"x"}]}`, `{"lines":{"currency":"x"},"_unchecked":true}`}},
		{curated("POST /x", "", marked), []string{`{"role":"x"}`, `{"owner":{"admin":true}}`, `{"teams":{"a":{"admin":true}}}`}},
		{curated("POST /x", "arguments: {role: false}", spread), []string{`{"o":{"role":"x"}}`}},
	} {
		rig := h.Start(t, h.Setup{Document: c.document})
		for _, call := range c.calls {
			if answer := rig.Call(t, "t_op", call); !answer.IsError || len(rig.API.Requests()) > 0 {
				t.Fatalf("%s was sent: %s\n%s", call, answer.Text, c.document)
			}
		}
	}
}

func TestNextLinkKeepsCuration(t *testing.T) {
	const parameters = `parameters: [{name: cursor, in: query, schema: {type: string}}, {name: expand, in: query, schema: {type: string}},
		{name: filter, in: query, style: deepObject, schema: {type: object, properties: {tenant: {type: string}}}}]`
	for _, query := range []string{"cursor=c", "cursor=c&filter[tenant]=b", "cursor=c&expand=all"} {
		rig := h.Start(t, h.Setup{
			Document: curated("GET /x", "arguments: {cursor: {name: resume}, expand: false}, fixed: {filter.tenant: a}", parameters),
			API: func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Link", "</x?"+query+`>; rel="next"`)
				h.Reply("application/json", "[1]")(w, r)
			},
		})
		rig.Succeed(t, "t_op", cmp.Or(rig.Succeed(t, "t_op", `{}`).Get("next").Raw, "no next"))
		if got := rig.API.Last(t).URL.Query().Encode(); got != "cursor=c&filter%5Btenant%5D=a" {
			t.Errorf("after a link with %s, the query is %s", query, got)
		}
	}
}

func TestCuratedToolReadsAsCurated(t *testing.T) {
	result := h.Parse(t, h.Document(`paths:
  /customers: {get: {operationId: listCustomers}}
  /notes:
    post:
      operationId: note
      x-mcp: {arguments: {customer_id: {name: who}, a: {name: text}, b: false, address.city: {description: A town.}}}
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [customer_id],
        oneOf: [{required: [a]}, {required: [b]}, {required: [c]}],
        properties: {customer_id: {type: string}, a: {}, b: {}, c: {}, address: {properties: {city: {type: string}}}}}}}}
`))
	note := result.Tools[1]
	h.Contains(t, note.Description, "one of: text; c.")
	h.Contains(t, note.Arguments[0].Name+" from "+strings.Join(note.Arguments[0].Suppliers, ","), "who from t_list_customers")
	h.Contains(t, note.Arguments[4].Schema, "A town.")
}

func TestMistakenArgumentSettings(t *testing.T) {
	asJSON := optionalJSONBody(curatedObject)
	recursive := h.Operation("POST /x", optionalJSONBody("{$ref: '#/components/schemas/N'}")) +
		"components: {schemas: {N: {properties: {secret: {x-mcp: false}, next: {$ref: '#/components/schemas/N'}}}}}"
	for _, c := range []struct{ document, want string }{
		{curated("GET /x", "arguments: {expnad: false}", curatedQuery), `error: x-mcp's arguments has "expnad", which is not an argument of GET /x; did you mean "expand"?`},
		{curated("GET /x", "arguments: {q: {hidden: true}}", curatedQuery), `error: x-mcp has no key "hidden"`},
		{curated("GET /x", "arguments: {q: flase}", curatedQuery), "error: x-mcp for an argument must be false"},
		{curated("GET /x", "arguments: [q]", curatedQuery), "error: x-mcp's arguments must be an object"},
		{curated("GET /x", "arguments: {q: {name: limit}}", curatedQuery), `error: GET /x already has an argument named "limit"`},
		{curated("GET /x", "arguments: {q: {name: 'a b'}}", curatedQuery), "cannot be an argument's name"},
		{curated("GET /x", "arguments: {limit: {default: many}}", curatedQuery), `warning: the default "many" is not a value`},
		{curated("GET /x/{id}", "arguments: {id: false}", ""), `error: x-mcp hides "id", which GET /x/{id} requires`},
		{curated("POST /x", "fixed: {address.cuontry: SE}", asJSON), `there is no field "cuontry"; did you mean "country"?`},
		{curated("POST /x", "fixed: {name.first: a}", asJSON), `there is no field "first"`},
		{curated("POST /x", "fixed: {lines.0.sku: a}", asJSON), "applies to every item"},
		{curated("POST /x", "arguments: {address.city: {name: town}}", asJSON), "so it takes no name"},
		{recursive, "error: x-mcp cannot hide this property at every depth"},
	} {
		h.Contains(t, problemsOf(t, c.document), c.want)
	}
}

func TestOverlayKeepsAnArgumentHidden(t *testing.T) {
	folder := h.Write(t, map[string]string{
		"api.yaml": curated("GET /x", "arguments: {q: false, limit: false}", curatedQuery),
		"overlay.yaml": `{overlay: 1.0.0, actions: [{target: "$.paths.*.get",
  update: {x-mcp: {arguments: {q: {description: Text.}, limit: true}}}}]}`,
	})
	result, err := parse.Parse(t.Context(), parse.Options{Spec: folder + "/api.yaml", Overlays: []string{folder + "/overlay.yaml"}})
	h.Must(t, err)
	if arguments := result.Tools[0].Arguments; !arguments[0].Unsent || arguments[1].Unsent {
		t.Errorf("want only q hidden in %+v", arguments[:2])
	}
}
