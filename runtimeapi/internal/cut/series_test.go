package cut_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/cut"
)

func text(length int) string { return `"` + strings.Repeat("x", length) + `"` }

func entries(count int) string {
	var all []string
	for i := range count {
		all = append(all, fmt.Sprintf(`"key%d":%d`, i, i))
	}
	return strings.Join(all, ",")
}

func TestFindSeries(t *testing.T) {
	list := "[" + strings.Repeat("1,", 4999) + "1]"
	for _, c := range []struct{ name, data, want string }{
		{"a list", list, "[] 5000 items"},
		{"a list among small members", `{"total":1,"page":{"rows":` + list + `}}`, "[page rows] 5000 items"},
		{"the larger of two", `{"a":` + text(3000) + `,"b":` + list + `}`, "[b] 5000 items"},
		{"inside a lone item", `[{"log":` + text(3000) + `}]`, "[0 log] 3000 characters"},
		{"a map", "{" + entries(900) + "}", "[] 900 entries"},
		{"a map with one large value", `{"big":` + list + "," + entries(900) + "}", "[] 901 entries"},
		{"escapes", `"a\n\u00e9é\ud83d\ude00"`, "[] 5 characters"},
		{"a number", "7", "[] 0 characters"},
	} {
		s := cut.FindSeries(c.data, 4000)
		if got := fmt.Sprint(s.Path, s.Length, " ", s.Unit()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestPart(t *testing.T) {
	for _, c := range []struct {
		name, data string
		skip, room int
		want       string
	}{
		{"the start", `{"a":[10,20,30],"z":1}`, 0, 19, `{"a":[10,20],"z":1} 2 []`},
		{"the end", `{"a":[10,20,30],"z":1}`, 2, 19, `{"a":[30],"z":1} 1 []`},
		{"past the end", `[1]`, 5, 20, `[] 0 []`},
		{"entries", `{"a":1,"b":2,"c":3}`, 1, 8, `{"b":2} 1 []`},
		{"text keeps an escape whole", `"a,\ud83d\ude00b"`, 1, 10, `"," 1 []`},
		{"an item that is too long", `[1,{"id":7,"log":` + text(99) + `}]`, 1, 50, `[{"id":7,"log":` + text(30) + `}] 1 [[1 log]]`},
		{"an item with too many members", `[{` + entries(9) + `},1]`, 0, 24, `[{"key0":0,"key1":1}] 1 [[0]]`},
		{"a long neighbour", `{"a":[` + strings.Repeat("1,", 99) + `1],"b":` + text(99) + `}`, 98, 80, `{"a":[1,1],"b":` + text(25) + `} 2 [[b]]`},
	} {
		part := cut.FindSeries(c.data, 4000).Part(c.skip, c.room)
		if got := fmt.Sprint(part.Data, " ", part.Shown, part.Shortened); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAPartDoesNotDependOnThoseBefore(t *testing.T) {
	data := `{"a":[1,{"log":` + text(500) + `},3],"b":` + text(300) + `}`
	readOn := cut.FindSeries(data, 4000)
	for _, c := range []struct{ skip, room int }{{0, 200}, {1, 200}, {2, 200}, {2, 100}, {0, 2000}} {
		want := cut.FindSeries(data, 4000).Part(c.skip, c.room)
		if diff := cmp.Diff(want, readOn.Part(c.skip, c.room)); diff != "" {
			t.Errorf("%+v: %s", c, diff)
		}
	}
}

func TestChecksumCoversOnlyWhatWasShown(t *testing.T) {
	checksum := func(data string) uint32 { return cut.FindSeries(data, 4000).Checksum(2) }
	first := checksum(`{"a":[1,2,3],"took":5}`)
	for data, same := range map[string]bool{
		`{"a":[1,2],"took":6}`: true, `{"took":5,"a":[1,2,9,9]}`: true, `{"a":[1,3,3]}`: false, `{"b":[1,2,3]}`: false,
	} {
		if (checksum(data) == first) != same {
			t.Errorf("%s: the checksum should be the same: %t", data, same)
		}
	}

	readOn := cut.FindSeries(`{"a":[1,2,3],"took":5}`, 4000)
	for _, skip := range []int{1, 3} {
		readOn.Part(skip, 100)
		if readOn.Checksum(2) != first {
			t.Errorf("the checksum changes after a part at %d", skip)
		}
	}
}
