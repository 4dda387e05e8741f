package source_test

import (
	"go/format"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/source"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func checkFormatted(t testing.TB, file source.File) {
	t.Helper()
	formatted, err := format.Source(file.Content)
	h.Must(t, err)
	if diff := cmp.Diff(string(formatted), string(file.Content)); diff != "" {
		t.Fatalf("gofmt would change %s (-gofmt +ours):\n%.3000s", file.Path, diff)
	}
}

// checkTablesFormatted puts the catalog's operations in one toolset, and checks both forms of output.
func checkTablesFormatted(t *testing.T, c *catalog.Catalog) {
	t.Helper()
	c.Toolsets = []catalog.Toolset{{Name: "a"}}
	for _, op := range c.Operations {
		op.Toolset = "a"
	}
	for _, importsRuntime := range []bool{false, true} {
		generated := source.Package{Name: "main", ImportPath: "m", ImportsRuntime: importsRuntime}
		generated.Constants = source.Constants(c, map[string]bool{})
		files, err := generated.Files(c)
		h.Must(t, err)
		for _, file := range files {
			checkFormatted(t, file)
		}
	}
}

// fill gives v a random value, in which about half of the fields are zero. A kind that it does not know fails the test.
func fill(t *testing.T, v reflect.Value, random *rand.Rand, depth int) {
	const deepestStruct = 5
	switch v.Kind() {
	case reflect.String:
		texts := []string{"a", "two\nlines", `{"a":"é"}`, "`\"", "\t\v\f", strings.Repeat("long ", 30)}
		v.SetString(texts[random.IntN(len(texts))])
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(random.Int64N(200) - 100)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), random, depth)
	case reflect.Slice:
		length := random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fill(t, v.Index(i), random, depth)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if depth < deepestStruct && random.IntN(2) == 0 {
				fill(t, v.Field(i), random, depth+1)
			}
		}
	default:
		t.Fatalf("the catalog has a value of type %s, for which there is no literal", v.Type())
	}
}

func TestAnyCatalogIsWrittenAsGofmtWouldLeaveIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var c catalog.Catalog
		fill(t, reflect.ValueOf(&c).Elem(), random, 0)
		checkTablesFormatted(t, &c)
	}
}

// gofmt does not align a field of more than a million bytes.
func TestHugeFieldIsWrittenAsGofmtWouldLeaveIt(t *testing.T) {
	const longestAligned = 1e6 - len(`Path: ""`)
	for _, length := range []int{longestAligned, longestAligned + 1} {
		op := &catalog.Operation{Description: "d", Path: strings.Repeat("p", length), Query: "q", Keywords: "k"}
		checkTablesFormatted(t, &catalog.Catalog{Operations: []*catalog.Operation{op}})
	}
}
