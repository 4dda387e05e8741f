package credential

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// newHeader returns a header that the operator sends with every call.
func newHeader(name string, values []string) *fixed {
	separator := ", "
	if strings.EqualFold(name, "Cookie") {
		separator = "; "
	}
	return &fixed{in: catalog.Header, key: name, value: strings.Join(values, separator)}
}

// namesPublicValue reports whether a header's name ends in a setting or in the name of an account, as X-Api-Version and
// X-Tenant-Id do. Masking such a value would blank a date or an id out of every reply, and no call could send it back.
func namesPublicValue(name string) bool {
	words := wording.Words(name)
	if len(words) == 0 || slices.ContainsFunc(words, suggestsSecret) {
		return false
	}
	last := words[len(words)-1]
	if last == "id" && len(words) > 1 {
		return namesAccount(words[len(words)-2])
	}
	return namesSetting(last) || namesAccount(last)
}

func suggestsSecret(word string) bool {
	switch word {
	case "access", "apikey", "auth", "authentication", "authorization", "bearer", "cookie", "credential", "credentials", "jwt",
		"key", "oauth", "pass", "password", "private", "secret", "service", "session", "sig", "signature", "token":
		return true
	}
	return false
}

func namesSetting(word string) bool {
	switch word {
	case "accept", "agent", "beta", "charset", "encoding", "language", "locale", "prefer", "region", "type", "version":
		return true
	}
	return false
}

func namesAccount(word string) bool {
	switch word {
	case "account", "org", "organisation", "organization", "project", "tenant", "workspace":
		return true
	}
	return false
}
