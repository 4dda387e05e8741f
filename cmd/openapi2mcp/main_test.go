package main

import (
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestWrongUsage(t *testing.T) {
	workspace(t, nil)
	for line, says := range map[string]string{
		"":                           "Examples:",
		"make":                       "the commands are generate, serve",
		"generate before.yaml":       "--out",
		"generate --out o":           "SPEC",
		"inspect before.yaml --nope": "--nope",
		"generate before.yaml --out o --prefix My-API":        "--prefix",
		"generate before.yaml --out o --package func":         "--package",
		"generate before.yaml --out o --package p --build":    "--build",
		"serve before.yaml --mode fast":                       "--mode",
		"serve -":                                             "--http",
		"generate before.yaml --out o --without cli":          "no optional part",
		"generate before.yaml --out o --check --build":        "--check",
		"generate before.yaml --out o --package p --module m": "--module",
	} {
		h.Contains(t, command(t, 2, line), says)
	}
	h.Contains(t, command(t, 0, "--version"), "openapi2mcp ")
}
