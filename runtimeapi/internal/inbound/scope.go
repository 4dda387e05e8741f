package inbound

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// permissions reports what the claims of a valid token allow.
func (a Access) permissions(claims gjson.Result) (mayWrite, mayRead bool) {
	granted := slices.Concat(namesIn(claims.Get("scope")), namesIn(claims.Get("scp")))
	forWrites := a.Scope
	forReads := a.ReadScope
	// A user's roles say what the user may do. Only scopes say how much of that they have allowed this client.
	if len(granted) == 0 && !isOfUser(claims) {
		granted = namesIn(claims.Get("roles"))
		forWrites = cmp.Or(a.Role, a.Scope)
		forReads = cmp.Or(a.ReadRole, a.ReadScope)
	}
	return hasAll(granted, forWrites), forReads != "" && hasAll(granted, forReads)
}

// isOfUser reports whether Microsoft Entra issued a token for a user, as it does each ID token.
// An application's own token has its object ID as its subject.
func isOfUser(claims gjson.Result) bool {
	objectID := claims.Get("oid").Str
	return objectID != "" && objectID != claims.Get("sub").Str && claims.Get("idtyp").Str != "app"
}

// namesIn reads a claim that is an array, or a string with spaces between the names.
func namesIn(claim gjson.Result) []string {
	var names []string
	for _, item := range claim.Array() {
		names = append(names, strings.Fields(item.Str)...)
	}
	return names
}

// hasAll reports whether each of the names in needed is granted.
func hasAll(granted []string, needed string) bool {
	for name := range strings.FieldsSeq(needed) {
		// A client asks Microsoft Entra for api://notes/write, and the token says write.
		grantedWithoutURI := strings.Contains(name, "://") && slices.Contains(granted, path.Base(name))
		if !grantedWithoutURI && !slices.Contains(granted, name) {
			return false
		}
	}
	return true
}

func (a Access) insufficientScope() *refusal {
	return &refusal{http.StatusForbidden, "insufficient_scope", "the token lacks the scope " + a.Scope}
}

// RefusesWritesOfReaders returns an Endpoint's Refuses. It answers a write by a caller who may only read with the
// challenge on which a client asks its user for more. isWrite is given a call's tool, and its argument "name".
//
// Safety does not rest on it: such a caller's MCP server has no write at all.
func (g *Guard) RefusesWritesOfReaders(isWrite func(tool, name string) bool) func(http.ResponseWriter, *http.Request, gjson.Result) bool {
	callsWrite := func(message gjson.Result) bool {
		return message.Get("method").Str == "tools/call" &&
			isWrite(message.Get("params.name").Str, message.Get("params.arguments.name").Str)
	}
	return func(w http.ResponseWriter, r *http.Request, messages gjson.Result) bool {
		// Array gives the messages of a batch, or else the one message.
		refuses := admittedCaller(r).ReadOnly && slices.ContainsFunc(messages.Array(), callsWrite)
		if refuses {
			g.refuse(w, g.access.insufficientScope())
		}
		return refuses
	}
}
