package result_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const jsonType = "application/json"

// rows returns a JSON list of the rows from one id up to another.
func rows(from, to int) string {
	var all []string
	for id := from; id < to; id++ {
		all = append(all, fmt.Sprintf(`{"id":%d,"name":"a row with some text in it"}`, id))
	}
	return "[" + strings.Join(all, ",") + "]"
}

func ids(from, to int) (all []int64) {
	for id := from; id < to; id++ {
		all = append(all, int64(id))
	}
	return all
}

// inTurn gives the replies in order, and then the last one again.
func inTurn(replies ...string) http.HandlerFunc {
	var calls atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		h.Reply(jsonType, replies[min(int(calls.Add(1)), len(replies))-1])(w, r)
	}
}

func start(t *testing.T, document string, api http.HandlerFunc) *h.Rig {
	t.Helper()
	return h.Start(t, h.Setup{Document: document, API: api, Options: runtimeapi.Options{MaxResult: 2000, RateLimit: -1}})
}

// follow calls a tool, and again with each next. It returns every answer.
func follow(t *testing.T, rig *h.Rig, tool, call string) (answers []h.Answer) {
	t.Helper()
	for call != "" {
		answer := rig.Succeed(t, tool, call)
		answers = append(answers, answer)
		call = answer.Get("next").Raw
	}
	return answers
}

func wantIDs(t *testing.T, want []int64, path string, answers ...h.Answer) {
	t.Helper()
	var got []int64
	for _, answer := range answers {
		for id := range answer.Get(path).Values() {
			got = append(got, id.Int())
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func wantRequests(t *testing.T, rig *h.Rig, want int) {
	t.Helper()
	if got := len(rig.API.Requests()); got != want {
		t.Errorf("the API got %d requests, want %d", got, want)
	}
}

func TestAListThatShrinksLosesNoRow(t *testing.T) {
	rig := start(t, h.Operation("GET /x", ""), inTurn(rows(0, 200), rows(90, 200)))
	answers := follow(t, rig, "t_op", `{}`)
	wantIDs(t, ids(0, 200), "data.#.id", answers...)
	wantRequests(t, rig, 1)
	h.Contains(t, answers[0].Text, "_fields", `"held":`)
	h.Contains(t, answers[len(answers)-1].Text, `!"held":`)
}

func TestAnotherReplicaFetchesAReadAgain(t *testing.T) {
	document := h.Operation("GET /x", "")
	first := start(t, document, inTurn(rows(0, 200))).Succeed(t, "t_op", `{}`)

	grown := start(t, document, inTurn(rows(0, 300)))
	wantIDs(t, ids(0, 300), "data.#.id", append([]h.Answer{first}, follow(t, grown, "t_op", first.Get("next").Raw)...)...)
	wantRequests(t, grown, 1)

	for _, changed := range []string{rows(1, 200), rows(0, 3), ""} {
		start(t, document, inTurn(changed)).Fail(t, "t_op", first.Get("next").Raw, "has changed", "Start again")
	}
	grown.Fail(t, "t_more", `{"held":`+first.Get("held").Raw+`}`, "not held")
	grown.Fail(t, "t_op", `{"_skip":"nonsense"}`, "_skip must be")
}

func TestAPositionDoesNotContinueOtherArguments(t *testing.T) {
	rig := start(t, h.Operation("GET /x", "parameters: [{name: q, in: query}]"), inTurn(rows(0, 200), rows(500, 700)))
	first := rig.Succeed(t, "t_op", `{"q":"a"}`)
	rig.Fail(t, "t_op", `{"q":"b","_skip":`+first.Get("held").Raw+`}`, "Start again")
}

func TestFieldsCanBeNarrowedPartWay(t *testing.T) {
	rig := start(t, h.Operation("GET /x", ""), inTurn(`{"items":`+rows(0, 200)+`}`))
	first := rig.Succeed(t, "t_op", `{}`)
	rest := follow(t, rig, "t_op", `{"_fields":["items.id"],"_skip":`+first.Get("held").Raw+`}`)
	wantIDs(t, ids(0, 200), "data.items.#.id", append([]h.Answer{first}, rest...)...)
	h.Contains(t, rest[0].Text, "!name")
	wantRequests(t, rig, 1)
}

func TestTheRestOfAWriteIsReadWithMore(t *testing.T) {
	rig := start(t, h.Operation("POST /x", ""), inTurn(rows(0, 200)))
	first := rig.Succeed(t, "t_op", `{}`)
	h.Contains(t, first.Text, "do not repeat", "t_more", `!"next"`)
	rest := follow(t, rig, "t_more", `{"held":`+first.Get("held").Raw+`}`)
	wantIDs(t, ids(0, 200), "data.#.id", append([]h.Answer{first}, rest...)...)
	wantIDs(t, ids(198, 200), "data.#.id", rig.Succeed(t, "t_more", `{"_skip":198,"held":`+first.Get("held").Raw+`}`))
	wantRequests(t, rig, 1)
}

func TestAQueryPagesAndIsSentOnce(t *testing.T) {
	document := h.Operation("POST /x/search",
		"summary: Search x, requestBody: {content: {application/json: {schema: {properties: {cursor: {type: string}}}}}}")
	pages := []string{`{"items":` + rows(0, 100) + `,"next_cursor":"b"}`, `{"items":` + rows(100, 200) + `}`}
	rig := start(t, document, inTurn(pages...))
	answers := follow(t, rig, "t_op", `{}`)
	wantIDs(t, ids(0, 200), "data.items.#.id", answers...)
	wantRequests(t, rig, 2)

	throughMore := follow(t, rig, "t_more", `{"held":`+answers[0].Get("held").Raw+`}`)
	h.Contains(t, throughMore[len(throughMore)-1].Get("note").Str, `call t_op with {"cursor":"b"}`)

	restarted := start(t, document, inTurn(pages...))
	restarted.Fail(t, "t_op", answers[0].Get("next").Raw, "Nothing was sent", "no longer held")
	wantRequests(t, restarted, 0)
}

func TestEveryKeyOfAMapWithOneLargeValueIsShown(t *testing.T) {
	reply := `{"big":` + rows(0, 400)
	for i := range 1000 {
		reply += fmt.Sprintf(`,"key%d":%d`, i, i)
	}
	rig := start(t, h.Operation("GET /x", ""), inTurn(reply+"}"))
	answers := follow(t, rig, "t_op", `{}`)
	wantIDs(t, ids(0, 1000), "data.@values", answers[1:]...)

	h.Contains(t, answers[0].Text, "Also cut short: big.")
	big := follow(t, rig, "t_more", `{"_fields":["big"],"held":`+answers[0].Get("held").Raw+`}`)
	wantIDs(t, ids(0, 400), "data.big.#.id", big...)
}

func TestAPathInANoteMeansTheSameAsInAnArgument(t *testing.T) {
	item := func(letter string) string {
		return `{"out":"` + strings.Repeat("o", 9000) + `","log":"` + strings.Repeat(letter, 5000) + `"}`
	}
	rig := start(t, h.Operation("GET /x", ""), inTurn(`{"items":[`+item("a")+","+item("b")+"]}"))
	first := rig.Succeed(t, "t_op", `{"_fields":["items.1"]}`)
	h.Contains(t, first.Text, "in items.1.out.", "!items.0")
	path := regexp.MustCompile(`cut short: (\S+)\. `).FindStringSubmatch(first.Text)[1]
	log := ""
	for _, answer := range follow(t, rig, "t_more", `{"_fields":["`+path+`"],"held":`+first.Get("held").Raw+`}`) {
		log += answer.Get("data.items.0.log").Str
	}
	if log != strings.Repeat("b", 5000) {
		t.Errorf("%s gives %d characters: %.20s", path, len(log), log)
	}
}

func TestLargeIntegersAreStringsInDataAndNext(t *testing.T) {
	const id = "1234567890123456789"
	document := h.Operation("GET /x", "parameters: [{name: after, in: query, schema: {type: integer}}]")
	rig := start(t, document, inTurn(`{"data":[{"id":`+id+`}],"has_more":true}`, `{}`))
	answers := follow(t, rig, "t_op", `{}`)
	h.Contains(t, answers[0].Text, `{"id":"`+id+`"}`, `"next":{"after":"`+id+`"}`)
	h.Contains(t, rig.API.Last(t).RequestURI, "after="+id)
}

func TestANoteSaysWhenThereIsMoreButNoNext(t *testing.T) {
	rig := start(t, h.Operation("GET /x", "parameters: [{name: page, in: query}]"), inTurn(`{"next":"https://api.test/x/2"}`))
	h.Contains(t, rig.Succeed(t, "t_op", `{}`).Text, "The API has more", `!"next":{`)
}

func TestAnOperationKeepsTheNameOfMore(t *testing.T) {
	rig := start(t, h.Document("paths: {/x: {post: {operationId: more}}}"), inTurn(rows(0, 200)))
	if diff := cmp.Diff([]string{"t_more", "t_more_2"}, rig.ToolNames(t)); diff != "" {
		t.Error(diff)
	}
	h.Contains(t, rig.Succeed(t, "t_more", `{}`).Text, "to t_more_2.")
}
