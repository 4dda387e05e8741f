package rank

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// operation makes one from a request line and a title. Its effect follows the method, and its toolset is the start of the path.
func operation(name, request, title string, changes ...func(*catalog.Operation)) *catalog.Operation {
	method, path, _ := strings.Cut(request, " ")
	op := &catalog.Operation{Name: "t_" + name, Method: method, Path: path, Title: title, Description: title, Effect: catalog.Write}
	op.Toolset = strings.Split(path, "/")[1]
	switch method {
	case "GET":
		op.Effect = catalog.Read
	case "DELETE":
		op.Effect = catalog.Irreversible
	}
	for _, change := range changes {
		change(op)
	}
	return op
}

func irreversible(op *catalog.Operation) { op.Effect = catalog.Irreversible }
func isDeprecated(op *catalog.Operation) { op.Deprecated = true }
func searches(op *catalog.Operation)     { op.Searches = true }
func isQuery(op *catalog.Operation)      { op.IsQuery = true }

func idFrom(suppliers ...string) func(*catalog.Operation) {
	return func(op *catalog.Operation) {
		op.Arguments = append(op.Arguments, catalog.Argument{Name: "id", Required: true, Suppliers: suppliers})
	}
}

func replies(field string) func(*catalog.Operation) {
	return func(op *catalog.Operation) { op.Output = `{"items":{"properties":{"` + field + `":{}}}}` }
}

func sampleIndex() *Index {
	return NewIndex("t", []*catalog.Operation{
		operation("delete_secret", "DELETE /secrets/{id}", "Delete a secret"),
		operation("destroy_secret_8718", "POST /secrets/{id}/destroy", "Destroys a secret", irreversible),
		operation("create_secret", "POST /secrets", "Create a new secret with no versions in a vault"),
		operation("create_x509_certificate", "POST /certificates/x509", "Create a certificate"),
		operation("get_report", "GET /reports/iso", "Get the ISO-8601 report"),
		operation("like_post", "POST /posts/{id}/like", "Like a post"),
		operation("unlike_post", "DELETE /posts/{id}/like", "Causes the user to unlike a post"),
		operation("get_post", "GET /posts/{id}", "Get a post"),
		operation("watch_pods", "GET /watch/pods", "List pods", isDeprecated),
		operation("read_pod", "GET /pods/{name}", "Read a pod"),
		operation("list_pods", "GET /pods", "List or watch objects of kind pod"),
		operation("about", "GET /about", "About"),
		operation("create_order", "POST /orders", "Create orders"),
		operation("order_rows", "POST /orders/rows", "Order rows", isQuery, replies("discount")),
		operation("get_payment", "GET /payments/{id}", "Get a payment"),
		operation("create_refund", "POST /refunds", "Create a refund of a payment", irreversible),
		operation("get_branch", "GET /branches/{id}", "Get a branch"),
		operation("merge", "POST /branches/{id}/merge", "Merge one branch into another and close it", irreversible),
		operation("list_webhooks", "GET /webhooks", "List webhooks"),
		operation("delete_webhook", "DELETE /webhooks/{id}", "Delete a webhook"),
		operation("search_everything", "GET /search/{kind}", "Search", searches),
		operation("search_shelves", "GET /shelves/search", "Search shelves", searches),
		operation("search_in_rack", "GET /r/{id}/s", "Search", searches),
		operation("list_shelves", "GET /shelves", "List shelves"),
		operation("list_my_shelves", "GET /me/shelves", "List my shelves"),
		operation("list_books", "GET /racks/{id}/books", "List books", idFrom("t_list_shelves", "t_search_shelves", "t_list_my_shelves")),
	})
}

func names(operations []*catalog.Operation) string {
	var all []string
	for _, op := range operations {
		all = append(all, strings.TrimPrefix(op.Name, "t_"))
	}
	return strings.Join(all, " ")
}

func TestRank(t *testing.T) {
	index := sampleIndex()
	for _, test := range []struct{ rule, query, want string }{
		{"a name", "t_destroy_secret_8718", "destroy_secret_8718"},
		{"a name without the prefix", "destroy_secret_8718", "destroy_secret_8718"},
		{"a name in quotes", " `watch_pods` ", "watch_pods"},
		{"a word with digits", "x509", "create_x509_certificate"},
		{"one that the API writes as one word", "X.509", "create_x509_certificate"},
		{"one that the API writes as two", "iso8601", "get_report"},
		{"like as the action", "like", "like_post"},
		{"a stop word as the resource", "get about", "about"},
		{"a deprecated twin, and one for several", "list pods", "list_pods"},
		{"the singular", "get pod", "read_pod"},
		{"a harmless verb", "store a secret", "create_secret"},
		{"an unknown verb", "frobnicate secret", "create_secret"},
		{"no verb", "secret", "create_secret"},
		{"the same action", "remove webhook", "delete_webhook"},
		{"the title's verb", "destroy secret", "destroy_secret_8718"},
		{"a verb inside the title", "unlike post", "unlike_post"},
		{"a verb that is the path's noun", "refund payment", "create_refund"},
		{"a verb that writes", "merge branch", "merge"},
		{"only an irreversible match", "another close", "merge"},
		{"a query is a read", "list orders", "order_rows"},
		{"a query's reply", "discount", "order_rows"},
		{"two words for one", "web hooks", "list_webhooks"},
		{"a supplier", "list books", "list_books list_shelves"},
		{"a search supplies what is named", `list books of "Poetry"`, "list_books search_shelves"},
		{"the caller's list supplies what is theirs", "list my books", "list_books list_my_shelves"},
		{"a general search for a name", `create a certificate for "Ada"`, "create_x509_certificate search_everything"},
	} {
		limit := len(strings.Fields(test.want))
		if got := names(index.Rank(test.query, "", limit)); got != test.want {
			t.Errorf("%s: %q finds %q, want %q", test.rule, test.query, got, test.want)
		}
	}
}

func TestRankKeepsToOneToolset(t *testing.T) {
	index := sampleIndex()
	for _, test := range []struct{ query, toolset, want string }{
		{"list books", "racks", "list_books"},
		{"t_create_secret", "about", ""},
		{"zxqv 123456", "", ""},
	} {
		if got := names(index.Rank(test.query, test.toolset, 5)); got != test.want {
			t.Errorf("%q in %q finds %q, want %q", test.query, test.toolset, got, test.want)
		}
	}
}

func TestTheBestOfManyMatchesIsFound(t *testing.T) {
	var operations []*catalog.Operation
	for i := range 2 * shortlisted {
		operations = append(operations, operation(fmt.Sprint("other", i), "GET /other", "Get another thing beside a key"))
	}
	operations = append(operations, operation("get_key", "GET /key", "Get a key"))
	if got, want := names(NewIndex("t", operations).Rank("key", "", 3)), "get_key other0 other1"; got != want {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestReadRequest(t *testing.T) {
	index := sampleIndex()
	for query, want := range map[string]string{
		"show me the pods":                     "get: the pods; plural",
		"get me":                               "get: me",
		"list":                                 "get: list",
		"get rid of pod 4711":                  "delete: get rid of pod; id",
		"set up a webhook":                     "create: create a webhook",
		"tell the team":                        ": tell the team; command",
		"restart the schedule":                 ": restart the schedule; command",
		"pods that the team has":               ": pods that the team has; command; plural",
		"I'd like a secret":                    ": i d a secret",
		"get pod #7":                           "get: pod; id",
		"get pod '4711'":                       "get: pod; name; id",
		`get pod "a" with id b`:                "get: pod with id b; name; id; command",
		"get 20 pods of 2024":                  "get: pods of; plural",
		"get pod in #general":                  "get: pod in general; name",
		"get pod of Ada":                       "get: pod of ada; name",
		"get pod as JSON":                      "get: pod as json",
		"get pod named b":                      "get: pod named b; name",
		"get ada@example.com http://localhost": "get: email; name",
	} {
		r := index.readRequest(query)
		var words []string
		for _, word := range r.words {
			words = append(words, word.text)
		}
		got := string(r.action) + ": " + strings.Join(words, " ")
		for i, isSet := range []bool{r.hasName, r.hasID, r.isCommand, r.isPlural} {
			if isSet {
				got += "; " + []string{"name", "id", "command", "plural"}[i]
			}
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", query, got, want)
		}
	}
}

func TestCutQuotes(t *testing.T) {
	for query, want := range map[string][]string{
		`add "a b" and ‘c’`:      {"add  and ", "a b", "c"},
		`the user's team's pods`: {"the user's team's pods"},
		`add 'it's here' now`:    {"add  now", "it's here"},
		`"list pods"`:            {`"list pods"`},
		`add "unclosed`:          {`add "unclosed`},
	} {
		rest, values := cutQuotes(query)
		if diff := cmp.Diff(want, slices.Insert(values, 0, rest)); diff != "" {
			t.Errorf("%s: %s", query, diff)
		}
	}
}

func TestMatchMeasuresHowMuchOfASubjectIsMentioned(t *testing.T) {
	index := NewIndex("t", []*catalog.Operation{
		operation("a", "GET /key", "Key owner"),
		operation("b", "GET /key", "Key key"),
	})
	terms := index.queryTerms(index.readRequest("key"))
	_, mentioned := index.match(terms)
	if mentioned[0] >= index.entries[0].subject || mentioned[1] != index.entries[1].subject {
		t.Errorf("%v is mentioned, want a part of %v and all of %v", mentioned, index.entries[0].subject, index.entries[1].subject)
	}
}
