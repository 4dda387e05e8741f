package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Reply is what the document says of an operation's successes.
type Reply struct {
	MediaTypes []string
	Schemas    []*tree.Node // of JSON replies
	Items      []*tree.Node // of the lines of a JSON Lines reply
	Empty      bool         // its only success is 204
	Created    bool         // one of its successes is 201
	Headers    []string     // their names, as the document has them
	Links      []Link
}

// Link says that a reply supplies parameters of another operation.
type Link struct {
	OperationID  string
	Method, Path string // where there is no id
	Parameters   []string
}

func (r *reader) reply(operation *tree.Node) (reply Reply) {
	responses := r.Optional(operation.Get("responses"))
	var successes []*tree.Node
	for response := range responses.Members {
		if strings.HasPrefix(response.Key, "2") {
			successes = append(successes, response)
		}
	}
	reply.Empty = len(successes) == 1 && successes[0].Key == "204"
	reply.Created = responses.Get("201") != nil
	if fallback := responses.Get("default"); fallback != nil && len(responses.Children) == 1 {
		successes = append(successes, fallback) // beside other responses, it describes errors
	}
	for _, member := range successes {
		response, err := r.Resolve(member)
		if err != nil {
			r.Problems.Warn(err, "the reply is not described")
		}
		if schema := response.Get("schema"); r.swagger && !reply.Empty {
			reply.addSwagger(r.mediaTypes(operation, "produces"), schema)
		}
		for media := range r.Optional(response.Get("content")).Members {
			reply.add(media.Key, r.Optional(media))
		}
		for header := range response.Get("headers").Members {
			reply.Headers = append(reply.Headers, header.Key)
		}
		for link := range response.Get("links").Members {
			reply.Links = append(reply.Links, readLink(r.Optional(link)))
		}
	}
	return reply
}

func (reply *Reply) add(mediaType string, content *tree.Node) {
	if !slices.Contains(reply.MediaTypes, mediaType) {
		reply.MediaTypes = append(reply.MediaTypes, mediaType)
	}
	schema := content.Get("schema")
	item := content.Get("itemSchema")
	switch {
	case item != nil && catalog.FormatOf(mediaType) == catalog.JSONLines:
		reply.Items = append(reply.Items, item)
	case schema != nil && MayBeJSON(mediaType):
		reply.Schemas = append(reply.Schemas, schema)
	}
}

func (reply *Reply) addSwagger(produces []string, schema *tree.Node) {
	reply.MediaTypes = produces
	if schema != nil && (produces == nil || slices.ContainsFunc(produces, MayBeJSON)) {
		reply.Schemas = append(reply.Schemas, schema)
	}
}

// MayBeJSON reports whether a media type is JSON, or a range that has it.
func MayBeJSON(mediaType string) bool {
	bare := catalog.BareMediaType(mediaType)
	return catalog.FormatOf(bare) == catalog.JSON || bare == "*/*" || bare == "application/*"
}

func readLink(node *tree.Node) Link {
	link := Link{OperationID: node.Get("operationId").String()}
	_, pointer, _ := strings.Cut(node.Get("operationRef").String(), "#/paths/")
	path, method, _ := strings.Cut(pointer, "/")
	link.Method = strings.ToUpper(method)
	link.Path = strings.NewReplacer("~1", "/", "~0", "~", "%7B", "{", "%7D", "}").Replace(path)
	for parameter := range node.Get("parameters").Members {
		if !strings.HasPrefix(parameter.Text, "$request.") {
			_, name, _ := strings.Cut(parameter.Key, "path.")
			link.Parameters = append(link.Parameters, cmp.Or(name, parameter.Key))
		}
	}
	return link
}
