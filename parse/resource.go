package parse

import (
	"net/url"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// resource returns the URI template of a read that x-mcp marks as a resource:
// the author's, or one with a segment for each required argument. It returns "" for any other operation.
func (b *builder) resource(t *candidate) (string, error) {
	setting := t.source.Settings.Resource
	if setting == nil {
		return "", nil
	}
	if t.Effect != catalog.Read {
		return "", setting.Errorf("only a read can be a resource, and the effect of %s is %s", t.source.Label(), t.Effect)
	}
	var all, required []string
	for i := range t.Arguments {
		argument := &t.Arguments[i]
		all = append(all, argument.URIVariable())
		if t.Needs(argument) {
			required = append(required, argument.URIVariable())
		}
	}
	if setting.True() {
		uri := (&catalog.Catalog{Prefix: b.prefix}).URI("api/" + strings.TrimPrefix(t.Name, b.prefix+"_"))
		for _, name := range required {
			uri += "/{" + name + "}"
		}
		return uri, nil
	}

	template, err := uritemplate.New(setting.Text)
	if err != nil || !isURIWithoutQuery(setting.Text) {
		return "", setting.Errorf("x-mcp's resource must be true, or a URI template with no query, like pets://pet/{id}")
	}
	if !containsAll(template.Varnames(), required) || !containsAll(all, template.Varnames()) {
		return "", setting.Errorf("the resource's variables must be arguments, and include the required ones (%s)",
			strings.Join(required, ", "))
	}
	return setting.Text, nil
}

func isURIWithoutQuery(template string) bool {
	address, err := url.Parse(pathtemplate.Fill(template, nil, func(name string) string { return name }))
	return err == nil && address.Scheme != "" && !strings.Contains(template, "?")
}

func containsAll(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) })
}
