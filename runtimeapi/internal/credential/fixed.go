package credential

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// fixed is the Authorizer of a credential that is the same in every request.
type fixed struct {
	in      catalog.Location
	key     string
	value   string
	secrets secret.Set
}

// newFixed returns the credential that sends value as scheme says.
func newFixed(scheme catalog.Scheme, value string) *fixed {
	switch scheme.Kind {
	case catalog.APIKey:
		return &fixed{in: scheme.In, key: scheme.Key, value: value, secrets: keySecrets(value)}
	case catalog.Basic:
		user, password, _ := strings.Cut(value, ":")
		pair := user + ":" + password
		secrets := []string{pair, password}
		if userIsKey(user, password) {
			secrets = append(secrets, user)
		}
		return authorization("Basic", base64.StdEncoding.EncodeToString([]byte(pair)), secrets...)
	}
	// A token has no space, so a word before one is the label that the API wants, as in "Token abc".
	if label, token, found := strings.Cut(value, " "); found && isLabel(label) {
		return authorization(label, token, token)
	}
	return authorization(cmp.Or(scheme.Label, "Bearer"), value, value)
}

func isLabel(word string) bool {
	isPunctuation := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	return word != "" && !strings.ContainsFunc(word, isPunctuation)
}

func authorization(label, value string, secrets ...string) *fixed {
	header := label + " " + value
	if len(value) < secret.MinLength {
		secrets = append(secrets, header) // the value alone could be an ordinary word
	}
	return &fixed{in: catalog.Header, key: "Authorization", value: header, secrets: secret.New(secrets...)}
}

// userIsKey reports whether the user name is the secret, as APIs such as Stripe's have it, with no password or a dummy one.
func userIsKey(user, password string) bool {
	looksLikeKey := len(user) >= 20 && !strings.Contains(user, "@")
	return len(password) <= 1 || looksLikeKey && len(password) < 16
}

// keySecrets returns a key with the parts of it that an API may echo alone:
// what follows the label in "token abc", and each value in "sid=abc; csrf=def".
func keySecrets(key string) secret.Set {
	secrets := []string{key, key[strings.LastIndexByte(key, ' ')+1:]}
	for part := range strings.FieldsFuncSeq(key, func(r rune) bool { return r == ';' || r == ',' }) {
		value := part
		if _, afterName, named := strings.Cut(part, "="); named {
			value = afterName
		}
		value = strings.Trim(value, ` "`)
		secrets = append(secrets, value)
		if unescaped, err := url.PathUnescape(value); err == nil {
			secrets = append(secrets, unescaped)
		}
	}
	return secret.New(secrets...)
}

func (f *fixed) Authorize(request *http.Request) error {
	switch {
	case f.in == catalog.Query:
		// The target of a redirect may repeat the key.
		if !request.URL.Query().Has(f.key) {
			pair := url.Values{f.key: {f.value}}.Encode()
			request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+pair, "&")
		}
	case f.in == catalog.Cookie:
		request.AddCookie(&http.Cookie{Name: f.key, Value: f.value})
	case strings.EqualFold(f.key, "Cookie"):
		// The call's own cookies stay. Ours come first, where most servers look for a name that is repeated.
		cookies := append([]string{f.value}, request.Header["Cookie"]...)
		request.Header.Set("Cookie", strings.Join(cookies, "; "))
	default:
		request.Header.Set(f.key, f.value)
	}
	return nil
}

func (*fixed) Refused(http.Header) bool { return false }

func (f *fixed) Secrets() secret.Set { return f.secrets }

// maskOnly is the Authorizer of secrets that a call does not send, but that its reply may quote.
type maskOnly secret.Set

func (maskOnly) Authorize(*http.Request) error { return nil }

func (maskOnly) Refused(http.Header) bool { return false }

func (m maskOnly) Secrets() secret.Set { return secret.Set(m) }
