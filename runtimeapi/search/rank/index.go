package rank

import "github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"

type Index struct{}

func NewIndex(string, []*catalog.Operation) *Index           { return nil }
func (*Index) Rank(string, string, int) []*catalog.Operation { return nil }
