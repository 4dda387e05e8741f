package result

import "testing"

func TestLayoutAdmits(t *testing.T) {
	layout := NewLayout(`{"type":["object","null"],"properties":{"id":{"type":["integer","null"]},"any":{},` +
		`"rows":{"type":["array","null"],"items":{"type":["object","null"],"properties":{"é":{"type":["number","string","null"]}}}}}}`)
	for data, want := range map[string]bool{
		`null`: true,
		`{}`:   true,
		`{"other":["}",{"id":"x"}],"id":7.0,"any":[]}`:               true,
		`{"rows":[null,{},{"é":1.5},{"é":"9"}],"id":null}`:           true,
		`{"idx":"x","any":true,"id":1e2,"rows":[{"é":null,"é":""}]}`: true,
		`[]`:                             false,
		`{"rows":[],"other":1,"id":"7"}`: false,
		`{"id":true}`:                    false,
		`{"id":1,"id":false}`:            false,
		`{"any":1,"id":7.5}`:             false,
		`{"rows":{}}`:                    false,
		`{"rows":[{},[]]}`:               false,
		`{"rows":[{"\u00e9":[]}]}`:       false,
	} {
		if layout.admits(data) != want {
			t.Errorf("%s should fit: %t", data, want)
		}
	}
}
