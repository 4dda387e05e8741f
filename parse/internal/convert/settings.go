package convert

import (
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// Settings returns the x-mcp of a property that this Converter has made, or nil.
func (c *Converter) Settings(property schema.Property) *tree.Node {
	if property.Settings == 0 {
		return nil
	}
	return c.settings[property.Settings-1]
}

// recordSettings keeps the x-mcp of a request's property, and returns the number by which Settings finds it.
func (c *Converter) recordSettings(property *tree.Node) int {
	if c.use != Request {
		return 0
	}
	settings := c.settingsOf(property, 0)
	if settings == nil {
		return 0
	}
	c.settings = append(c.settings, settings)
	return len(c.settings)
}

// settingsOf also looks into what a property only wraps or refers to.
func (c *Converter) settingsOf(property *tree.Node, depth int) *tree.Node {
	const deepestWrapper = 4
	if own := property.Get("x-mcp"); own != nil || depth >= deepestWrapper {
		return own
	}
	if load.Ref(property) != nil {
		return c.settingsOf(c.target(property), depth+1)
	}
	for part := range property.Get("allOf").Items {
		if settings := c.settingsOf(part, depth+1); settings != nil {
			return settings
		}
	}
	return nil
}
