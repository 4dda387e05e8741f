package request

import (
	"net/url"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// MainServerURL returns the base URL that stands for a whole API: the document's own, or else that of its first operation.
// override is as for ServerURL.
func MainServerURL(c *catalog.Catalog, override string) (*url.URL, error) {
	server, err := ServerURL(c.Server, override)
	if err == nil {
		return server, nil
	}
	for _, op := range c.Operations {
		if sent := c.Requests(op); len(sent) > 0 {
			return ServerURL(c.ServerOf(sent[0]), override)
		}
	}
	return nil, err
}
