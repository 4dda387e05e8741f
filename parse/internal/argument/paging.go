package argument

import (
	"cmp"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// paging recognizes the common names of the arguments that choose a page.
func paging(d *draft) catalog.Paging {
	if d.In != catalog.Query && d.In != catalog.Field {
		return ""
	}
	s := d.schema.Resolved()
	switch strings.Join(naming.Words(cmp.Or(d.Name, d.Key)), "") {
	case "cursor", "pagecursor", "nextcursor", "startcursor", "pagetoken", "nexttoken", "nextpagetoken",
		"paginationtoken", "continuationtoken", "skiptoken", "startingafter", "pageafter", "marker", "continue",
		"after", "afterid":
		aboutTime := convert.Mentions(s.Description, "time", "times", "timestamp", "timestamps", "datetime")
		aboutPages := convert.Mentions(
			s.Description,
			"page",
			"pages",
			"paged",
			"paging",
			"paginate",
			"paginated",
			"paginating",
			"pagination",
		)
		timeOrFlag := aboutTime || s.Format != "" || s.Type == schema.Boolean
		if !timeOrFlag || aboutPages {
			return catalog.Cursor
		}
	case "before", "beforeid", "endingbefore", "pagebefore", "prevcursor", "previouscursor":
		if s.Format == "" && s.Type != schema.Boolean {
			return catalog.BackwardCursor
		}
	case "page", "offset", "pagenumber", "pagenum", "pageno", "pageindex", "pageoffset", "skip", "startat", "startindex":
		switch {
		case s.Type == schema.String:
			return catalog.Cursor
		case d.In == catalog.Query && s.Type != schema.Boolean:
			return catalog.Position
		}
	}
	return ""
}
