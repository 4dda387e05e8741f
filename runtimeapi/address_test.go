package runtimeapi_test

import (
	"fmt"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// A server that has a credential logs the API's hosts as it starts, so it must first know that they are usable.
func TestAnUnusableAddressIsAnErrorWhenACredentialIsSet(t *testing.T) {
	c := h.Parse(t, h.Document("paths: {/a: {get: {operationId: get}}}")).Catalog
	getenv := func(name string) string {
		return map[string]string{c.Variable("token"): "a-long-token"}[name]
	}
	for baseURL, want := range map[string]string{
		"":                "the document names no usable server",
		"127.0.0.1:8080":  "must be an http or https URL",
		"api.example.com": "must be an http or https URL",
	} {
		_, err := runtimeapi.New(c, runtimeapi.Options{BaseURL: baseURL, Getenv: getenv})
		h.Contains(t, fmt.Sprint(err), want)
	}
}
