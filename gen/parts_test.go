package gen

import (
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestWhichServersSignForAWS(t *testing.T) {
	asking := []catalog.Scheme{{Name: "sigv4", Kind: catalog.AWS}}
	for name, c := range map[string]struct {
		schemes []catalog.Scheme
		options Options
		want    bool
	}{
		"by default":               {nil, Options{}, false},
		"with it":                  {nil, Options{With: []string{"aws"}}, true},
		"a document that asks":     {asking, Options{}, true},
		"a package that asks":      {asking, Options{Package: "p"}, true},
		"without it, though asked": {asking, Options{Without: []string{"aws"}}, false},
	} {
		c.options.Out = t.TempDir()
		output, err := Generate(&catalog.Catalog{Prefix: "a", Schemes: c.schemes}, c.options)
		h.Must(t, err)
		files := map[string]string{}
		for _, file := range output.Files {
			files[file.Path] = string(file.Content)
		}
		for path, mark := range map[string]string{
			"go.mod": "aws-sdk-go-v2", "go.sum": "smithy-go", "server.go": "= sigv4.Sign", "internal/openapi2mcp/runtimeapi/sigv4/sigv4.go": "func Sign",
		} {
			if got := strings.Contains(files[path], mark); got != c.want {
				t.Errorf("%s: %s has %s: %t", name, path, mark, got)
			}
		}
	}
}
