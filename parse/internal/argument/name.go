package argument

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// name gives each argument a safe name of its own. In a clash the path keeps its
// name, then the body, query, header and cookie; a name that was safe as it stood comes first.
func name(drafts []*draft) {
	precedence := []catalog.Location{
		catalog.Path, catalog.WholeBody, catalog.Field, catalog.Query, catalog.QueryString, catalog.Header, catalog.Cookie,
	}
	altered := func(d *draft) bool { return d.Name != d.Key && d.In != catalog.Path }
	for _, d := range drafts {
		d.Name = naming.Argument(cmp.Or(d.Name, d.Key))
	}
	ordered := slices.SortedStableFunc(slices.Values(drafts), func(a, b *draft) int {
		return cmp.Or(cmp.Compare(slices.Index(precedence, a.In), slices.Index(precedence, b.In)), falseFirst(altered(a), altered(b)))
	})
	taken := make(map[string]bool, len(drafts))
	var clashing []*draft
	for _, d := range ordered {
		if taken[d.Name] {
			clashing = append(clashing, d)
		}
		taken[d.Name] = true
	}
	for _, d := range clashing {
		place := strings.Replace(string(d.In), string(catalog.Field), "body", 1)
		base := place + "_" + d.Name
		d.Name = naming.Argument(base)
		for n := 2; taken[d.Name]; n++ {
			d.Name = naming.Argument(base + "_" + strconv.Itoa(n))
		}
		taken[d.Name] = true
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
