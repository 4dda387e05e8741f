package source

import (
	"fmt"
	"go/token"
	"go/types"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/dave/jennifer/jen"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// literalText returns a value's literal on one line.
func literalText(value any) (string, error) {
	literal, err := Package{}.literal(reflect.ValueOf(value), true)
	if err != nil {
		return "", err
	}
	text := strings.TrimPrefix(fmt.Sprintf("%#v", jen.Var().Id("_").Op("=").Add(literal)), "var _ = ")
	return strings.NewReplacer(",\n}", "}", "{\n\t", "{", "\n\t", " ").Replace(text), nil
}

func TestEachKindIsWrittenAsGo(t *testing.T) {
	seven := 7
	for want, value := range map[string]any{
		"[]int64{-9223372036854775808, 0}":               []int64{math.MinInt64, 0},
		"[]uint64{18446744073709551615}":                 []uint64{math.MaxUint64},
		"[]float64{0.1, 2, 1e+100}":                      []float64{0.1, 2, 1e100},
		"[1]float32{0.1}":                                [1]float32{0.1},
		"[]bool{true, false}":                            []bool{true, false},
		"&[]int{7}[0]":                                   &seven,
		"[]*int{nil, &[]int{7}[0]}":                      []*int{nil, &seven},
		"[][]string{nil, {}}":                            [][]string{nil, {}},
		`map[string][]int{"a": {1}, "b": nil, "c": {3}}`: map[string][]int{"c": {3}, "b": nil, "a": {1}},
	} {
		got, err := literalText(value)
		h.Must(t, err)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		typed, err := types.Eval(token.NewFileSet(), nil, token.NoPos, got)
		if err != nil || typed.Type.String() != reflect.TypeOf(value).String() {
			t.Errorf("%s has the type %v: %v", got, typed.Type, err)
		}
	}
}

func TestWhatHasNoLiteralIsRefused(t *testing.T) {
	for says, value := range map[string]any{
		"NaN cannot":                      []float64{math.NaN()},
		"+Inf cannot":                     math.Inf(1),
		"Value: a value of type interfac": struct{ Value any }{1},
		"type func()":                     func() {},
		"type chan int":                   make(chan int),
		"type complex128":                 1i,
		"hidden is set":                   struct{ hidden int }{1},
		"a map's key":                     map[[1]int]int{{1}: 1},
		"time.Duration is not exported":   []time.Duration{1},
		"has no name":                     struct{ A int }{1},
	} {
		got, err := literalText(value)
		if err == nil {
			t.Fatalf("%#v was written as %s", value, got)
		}
		h.Contains(t, err.Error(), says)
	}
}

func TestTableName(t *testing.T) {
	for toolset, want := range map[string]string{"pull_requests": "toolsPullRequests", "a1": "toolsA1", "a_1": "toolsA_1", "a_9": "toolsA_9"} {
		if got := tableName(toolset); got != want {
			t.Errorf("%s: got %s, want %s", toolset, got, want)
		}
	}
}
