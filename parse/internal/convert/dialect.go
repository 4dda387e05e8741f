package convert

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// This file reads the keywords that vendors add to a schema.

// intOrString is how a Kubernetes custom resource marks a port or a percentage. Its own types say so in their format.
const intOrString = "x-kubernetes-int-or-string"

// isIntOrString reports whether node takes both, and has no union that already says so.
func isIntOrString(node *tree.Node) bool {
	marked := node.Get("format").String() == "int-or-string" || node.Get(intOrString).True()
	return marked && node.Get("anyOf") == nil && node.Get("oneOf") == nil
}

// keepsUnknownFields reports whether a Kubernetes object takes members besides those that it declares.
func keepsUnknownFields(node *tree.Node) bool {
	return node.Get("x-kubernetes-preserve-unknown-fields").True() && node.Get("properties") != nil
}

// isOpenEnum reports whether node's enum only lists the values that were known when it was written.
func isOpenEnum(node *tree.Node, values int) bool {
	if azure := node.Get("x-ms-enum"); azure != nil {
		// AutoRest's default is an open enum, but a lone value that is not marked is in practice a constant.
		open := azure.Get("modelAsString")
		return open.True() || open == nil && values > 1
	}
	return node.Get("x-speakeasy-unknown-values").String() == "allow" || node.Get("enum") == nil && node.Get("const") == nil
}

// isOnlyRead reports whether Azure's list of the times at which a property travels has only replies.
func isOnlyRead(property *tree.Node) bool {
	return slices.Equal(property.Get("x-ms-mutability").Strings(), []string{"read"})
}

// isOData reports whether a property shows that its object is an OData entity.
func isOData(property *tree.Node) bool {
	return strings.Contains(property.Key, "@odata.") || property.Get("x-ms-navigationProperty").True()
}

// integerPattern returns the pattern for a string whose format says that it holds an integer, or "".
// That is how protobuf's JSON writes one of 64 bits.
func integerPattern(format string) string {
	if format == "int64" || format == "uint64" {
		return schema.IntegerPattern
	}
	return ""
}

// hasProtobufSchemas reports whether named has a schema that grpc-gateway adds to each document that it writes.
func hasProtobufSchemas(named *tree.Node) bool {
	for member := range named.Members {
		switch member.Key {
		case "protobufAny", "google.protobuf.Any", "rpcStatus", "googlerpcStatus", "google.rpc.Status":
			return true
		}
	}
	return false
}

// FromProtobuf reports whether grpc-gateway wrote the document. Only a Converter for requests knows.
func (c *Converter) FromProtobuf() bool { return c.protobuf }
