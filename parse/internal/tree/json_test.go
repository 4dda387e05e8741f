package tree

import "testing"

func TestCountJSON(t *testing.T) {
	for _, text := range []string{
		`{}`, `{ "a" : [ ] , "b" : { } }`, `{"a":[[],[[]],[1,null]]}`, `{"a,[":"]}\"{,","b\\":["\\\"",""],"#/":"'"}`,
	} {
		var budget Budget
		file, err := Parse("a.json", nil, []byte(text), &budget)
		if err != nil {
			t.Fatal(err)
		}
		if want := file.Root.Size().Values; budget.total.Values != want {
			t.Errorf("%s counts as %d values, want %d", text, budget.total.Values, want)
		}
	}
}
