package inbound

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// staticTokenSubject is the Subject of every caller who presents Access.Token and is not known by name.
const staticTokenSubject = "token"

// Caller is who makes a call. The zero value is the one local user, as over stdio.
type Caller struct {
	// Subject names the user: as Options.Identify does, or else as the caller's access token does.
	// It is "token" for a caller who is known only by the static token, and empty for one who is not known.
	Subject string
	// Address is the IP address of a caller over HTTP.
	Address string
	// ReadOnly says that the caller's scopes allow only reads.
	ReadOnly bool
	// Header is that of the caller's HTTP request, if any. It holds their credentials.
	Header http.Header

	userHeader string   // the name of the header that holds the caller's own token for the API
	forwarded  []string // as in Users
}

// Name is how logs and the rate limit know the caller: by Subject, or else by Address, or else as "local".
// A caller cannot change it by changing a header. A Subject that is itself a credential is replaced by a digest.
func (c Caller) Name() string {
	if isSecretIn(c.Header, c.userHeader, c.Subject) {
		return "sha256:" + c.Identity()[:12]
	}
	return cmp.Or(c.Subject, c.Address, "local")
}

// Identity is a key for what only this caller may use, such as an approval or a held reply.
// It is a digest of Subject, of the caller's own token for the API, and of the forwarded headers that may say whose data
// a call reaches. If Subject names no one user, it also covers each header that may hold a credential or name a user.
func (c Caller) Identity() string {
	facts := strconv.AppendQuote(make([]byte, 0, 256), c.Subject)
	facts = appendHeader(facts, c.userHeader, c.Header.Values(c.userHeader))
	for _, name := range c.forwarded {
		if !credential.NamesOneRequest(name) {
			facts = appendHeader(facts, name, c.Header.Values(name))
		}
	}
	if c.Subject == "" || c.Subject == staticTokenSubject {
		for _, name := range identifyingHeaders(c.Header) {
			facts = appendHeader(facts, name, c.Header[name])
		}
	}
	digest := sha256.Sum256(facts)
	return hex.EncodeToString(digest[:])
}

// appendHeader appends a line that no other name and values give.
func appendHeader(out []byte, name string, values []string) []byte {
	out = strconv.AppendQuote(append(out, '\n'), name)
	for _, value := range values {
		out = strconv.AppendQuote(out, value)
	}
	return out
}

// Token returns the bearer token with which the caller reached the server, or "".
func (c Caller) Token() string {
	scheme, token, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

type callerKey struct{}

// CallerOf returns the caller that a Guard admitted. On an MCP server with no Guard, it returns the one
// that the SDK describes in extra, which may be nil.
func CallerOf(ctx context.Context, extra *mcp.RequestExtra, users Users) Caller {
	caller, admitted := ctx.Value(callerKey{}).(Caller)
	if admitted || extra == nil {
		return caller
	}
	caller = users.caller(extra.Header)
	if extra.TokenInfo != nil {
		caller.Subject = extra.TokenInfo.UserID
	}
	return caller
}

// admittedCaller returns the caller of a request that has passed a Guard.
func admittedCaller(r *http.Request) Caller { return CallerOf(r.Context(), nil, Users{}) }
