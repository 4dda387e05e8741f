package inbound

import (
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// Users says how a Guard tells apart the callers whom it admits. The zero value goes by their tokens.
type Users struct {
	// Identify, if set, names the user who makes a request, or returns "" if it cannot.
	Identify func(*http.Request) string
	// Header, if set, names the header in which each caller sends a token of their own for the API.
	Header string
	// Forwarded names the headers that are passed on from each caller to the API.
	Forwarded []string
}

// caller returns the caller, not yet named, of a request with header.
func (u Users) caller(header http.Header) Caller {
	return Caller{Header: header, userHeader: u.Header, forwarded: u.Forwarded}
}

// subject names the user who makes a request. verified is the subject that the Guard itself found, if any.
func (u Users) subject(r *http.Request, verified string) string {
	if u.Identify != nil {
		if name := u.Identify(r); name != "" {
			return name
		}
	}
	if token := auth.TokenInfoFromContext(r.Context()); token != nil && token.UserID != "" {
		return token.UserID
	}
	return verified
}

// headerRole is what a header's name says of its value. Of the roles of a name's words, the greatest counts.
type headerRole int

const (
	unrelated headerRole = iota
	holdsSecret
	// namesUser is over holdsSecret, as in X-Auth-Request-User, unless the last word is one for a secret, as in X-User-Token.
	namesUser
	// notTheUsers is for a value that belongs to one request or to the client program, as in Idempotency-Key.
	notTheUsers
)

func roleOfHeader(name string) headerRole {
	switch name {
	case "Accept", "Accept-Encoding", "Content-Length", "Content-Type", "Mcp-Protocol-Version", "User-Agent":
		return unrelated // nearly every request has these, so they are spared the reading
	}
	var role, last headerRole
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' }) {
		last = roleOfWord(word)
		role = max(role, last)
	}
	if role == namesUser && last == holdsSecret {
		return holdsSecret
	}
	return role
}

func roleOfWord(word string) headerRole {
	switch word {
	case "mcp", "sec", "agent", "idempotency", "idempotence", "nonce", "signature", "timestamp", "time", "date",
		"trace", "traceid", "span", "correlation", "requestid", "csrf", "xsrf", "csrftoken":
		return notTheUsers
	case "authorization", "authentication", "auth", "cookie", "token", "key", "secret", "password", "pass", "credential",
		"credentials", "session", "sessionid", "jwt", "bearer", "assertion", "oidc", "oauth", "access", "pat", "ticket",
		"apikey", "apitoken", "apisecret", "appkey", "authkey", "authtoken", "accesskey", "accesstoken", "secretkey", "idtoken":
		return holdsSecret
	case "user", "userid", "username", "userinfo", "uid", "email", "login", "subject", "sub", "principal", "identity",
		"account", "customer", "tenant", "org", "organization", "workspace", "consumer", "cert", "dn":
		return namesUser
	}
	return unrelated
}

// identifyingHeaders returns, in order, the names of the headers that may hold a credential or name a user.
func identifyingHeaders(header http.Header) []string {
	var names []string
	for name := range header {
		if role := roleOfHeader(name); role == namesUser || role == holdsSecret {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// isSecretIn reports whether text is a credential that header holds: a whole value, or one after a scheme or a cookie's name.
func isSecretIn(header http.Header, userHeader, text string) bool {
	if len(text) < shortestToken {
		return false
	}
	holdsText := func(value string) bool {
		return value == text || strings.HasSuffix(value, " "+text) || strings.Contains(value+";", "="+text+";")
	}
	for name, values := range header {
		if !slices.ContainsFunc(values, holdsText) {
			continue
		}
		if strings.EqualFold(name, userHeader) || roleOfHeader(name) == holdsSecret {
			return true
		}
	}
	return false
}
