package credential

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// longestForwarded is the most bytes in the value of a forwarded header. Masking a value takes time by its length.
const longestForwarded = 16 << 10

// checkForwardHeaders refuses each header that a caller must not be able to set.
func (s *Store) checkForwardHeaders(env *Environment) {
	for _, name := range s.config.ForwardHeaders {
		if reason := s.whyNotForwarded(strings.ToLower(name)); reason != "" {
			env.fail("--forward-header cannot be %q: %s", name, reason)
		}
	}
}

// whyNotForwarded returns "" if the header of a lower-case name may be forwarded.
func (s *Store) whyNotForwarded(name string) string {
	switch name {
	case "authorization":
		return "the caller's MCP token is never passed to the API. See --user-header"
	case "connection", "expect", "http2-settings", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade",
		"proxy-authenticate", "proxy-authorization", "proxy-connection":
		return "it is about one connection"
	case "accept", "accept-encoding", "content-encoding", "content-length", "content-type", "host", "last-event-id":
		return "it describes the MCP request, and not the API's"
	case "x-http-method", "x-http-method-override", "x-method-override", "x-original-url", "x-rewrite-url", "x-amz-target":
		return "it would let a caller choose another operation"
	}
	isNotInName := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }
	switch {
	case name == "" || strings.ContainsFunc(name, isNotInName):
		return "it is not the name of a header"
	case strings.HasPrefix(name, "mcp-"):
		return "it describes the MCP request, and not the API's"
	case slices.Contains(wording.Words(name), "idempotency"):
		return "one MCP request can make many writes, and the API would take all but the first for repeats"
	case strings.EqualFold(name, s.config.UserHeader):
		return "it is the --user-header"
	case s.sendsInHeader(name), catalog.IsOfAWSSignature(name):
		return "this server sets it"
	case name == "cookie" && slices.ContainsFunc(s.config.Catalog.Schemes, func(s catalog.Scheme) bool { return s.In == catalog.Cookie }):
		return "it holds the API's credential. See --user-header"
	}
	return ""
}

// sendsInHeader reports whether one of the operator's fixed credentials or headers is sent in the header of a name.
func (s *Store) sendsInHeader(name string) bool {
	isThere := func(f *fixed) bool { return f != nil && f.in == catalog.Header && strings.EqualFold(f.key, name) }
	for _, credential := range s.fixed {
		if isThere(credential) {
			return true
		}
	}
	for header := range s.config.Headers {
		if strings.EqualFold(header, name) {
			return true
		}
	}
	return isThere(s.token)
}

// forwardedHeaders returns the caller's headers that go on to the API. As credentials, they follow no redirect to another origin.
func (s *Store) forwardedHeaders(call Call) (sequence, error) {
	var forwarded sequence
	for _, name := range s.config.ForwardHeaders {
		values := call.CallerHeader.Values(name)
		if values == nil || isForThisHop(call.CallerHeader, name) || fixesHeader(call.Operation, name) {
			continue
		}
		header := newHeader(name, values)
		if len(header.value) > longestForwarded {
			return nil, fmt.Errorf("the client's %s header is over the limit of %d bytes", name, longestForwarded)
		}
		if holdsCallersToken(call.CallerHeader, header.value) {
			return nil, fmt.Errorf("the client's %s header holds its token for this server, which is never passed to the API", name)
		}
		if looksSecret(name, header.value) {
			header.secrets = keySecrets(header.value)
		}
		forwarded = append(forwarded, header)
	}
	return forwarded, nil
}

// isForThisHop reports whether the Connection header says that the header of a name must not be passed on.
func isForThisHop(header http.Header, name string) bool {
	listed := strings.Split(strings.Join(header.Values("Connection"), ","), ",")
	return slices.ContainsFunc(listed, func(item string) bool { return strings.EqualFold(strings.TrimSpace(item), name) })
}

func fixesHeader(op *catalog.Operation, name string) bool {
	return slices.ContainsFunc(op.Arguments, func(a catalog.Argument) bool {
		return a.In == catalog.Header && a.Fixed != "" && strings.EqualFold(a.WireName(), name)
	})
}

// holdsCallersToken reports whether value holds what the caller's Authorization header does, even escaped or in base64.
func holdsCallersToken(callerHeader http.Header, value string) bool {
	return slices.ContainsFunc(callerHeader.Values("Authorization"), func(authorization string) bool {
		token := authorization[strings.LastIndexByte(authorization, ' ')+1:]
		if len(token) > len(value) {
			return false
		}
		_, found := secret.New(token).Hide(value)
		return found || slices.Contains(strings.Fields(value), token) // Hide passes over a short token
	})
}

// looksSecret reports whether a forwarded value is to be masked. It is, unless both its name and its form say otherwise.
func looksSecret(name, value string) bool {
	isToken := strings.HasPrefix(value, "eyJ") || strings.HasPrefix(strings.ToLower(value), "bearer ")
	return isToken || !namesPublicValue(name) && !NamesOneRequest(name) && !namesPerson(name)
}

// NamesOneRequest reports whether a header's name says that its value belongs to one request, as X-Request-Id does.
// Such a value is no credential, and does not tell one caller from another.
func NamesOneRequest(name string) bool {
	endsInTraceContext := strings.HasSuffix(strings.ToLower(name), "trace-context")
	return endsIn(name, "b3", "baggage", "correlation", "correlationid", "date", "nonce", "parentspanid", "request", "requestid",
		"sampled", "span", "spanid", "timestamp", "trace", "traceid", "traceparent", "tracestate") || endsInTraceContext
}

func namesPerson(name string) bool {
	return endsIn(name, "customer", "email", "user", "userid", "username")
}

// endsIn reports whether the last word of a header's name, before any "id", is among endings, and no word suggests a secret.
func endsIn(name string, endings ...string) bool {
	words := wording.Words(name)
	if len(words) > 1 && words[len(words)-1] == "id" {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && slices.Contains(endings, words[len(words)-1]) && !slices.ContainsFunc(words, suggestsSecret)
}
