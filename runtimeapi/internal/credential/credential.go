// Package credential finds the credentials for a call, and attaches them.
package credential

import (
	"encoding/base64"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// Grant is the credentials of one call.
type Grant struct {
	Secrets secret.Set

	attachments []attachment
	issued      []*issued // the OAuth 2 tokens among them
}

type attachment struct {
	in         catalog.Location
	key, value string
}

// newGrant returns the Grant that sends value as scheme says.
func newGrant(scheme catalog.Scheme, value string) Grant {
	switch scheme.Kind {
	case catalog.APIKey:
		// A key such as "token abc" is echoed without its label.
		bare := value[strings.LastIndexByte(value, ' ')+1:]
		return Grant{
			Secrets:     secret.New(slices.Compact([]string{value, bare})...),
			attachments: []attachment{{scheme.In, scheme.Key, value}},
		}
	case catalog.Basic:
		user, password, _ := strings.Cut(value, ":")
		secrets := []string{user + ":" + password, password}
		// Stripe and others take the key as the user, with no password or a dummy one.
		if len(password) <= 1 || len(user) >= 20 && !strings.Contains(user, "@") && len(password) < 16 {
			secrets = append(secrets, user)
		}
		return authorization("Basic", base64.StdEncoding.EncodeToString([]byte(secrets[0])), secrets...)
	}
	label := scheme.Label
	if label == "" {
		label = "Bearer"
	}
	value = strings.TrimPrefix(value, label+" ")
	return authorization(label, value, value)
}

func authorization(label, value string, secrets ...string) Grant {
	return Grant{Secrets: secret.New(secrets...), attachments: []attachment{{catalog.Header, "Authorization", label + " " + value}}}
}

func (g Grant) with(other Grant) Grant {
	return Grant{
		slices.Concat(g.Secrets, other.Secrets),
		slices.Concat(g.attachments, other.attachments),
		slices.Concat(g.issued, other.issued),
	}
}

// Apply attaches the credentials to a request, whose URL and header it edits.
func (g Grant) Apply(request *http.Request) {
	for _, a := range g.attachments {
		switch a.in {
		case catalog.Query:
			// The target of a redirect may repeat the key.
			if !request.URL.Query().Has(a.key) {
				request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+url.Values{a.key: {a.value}}.Encode(), "&")
			}
		case catalog.Cookie:
			request.AddCookie(&http.Cookie{Name: a.key, Value: a.value})
		default:
			request.Header.Set(a.key, a.value)
		}
	}
}

// Expire forgets the OAuth 2 tokens that the API has refused, and reports whether there were any.
func (g Grant) Expire() bool {
	for _, token := range g.issued {
		token.refused.Store(true)
	}
	return g.issued != nil
}

// IsLoopback reports whether a host name or address, with no port, is this machine's own.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Confidential reports whether what is sent to u is hidden from the network.
func Confidential(u *url.URL) bool { return u.Scheme == "https" || IsLoopback(u.Hostname()) }
