package result

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

const quotedBytes = 4000

// Refusal returns the text of the error for a status of 400 or more.
// credentialAdvice says what to do about a 401, or about a MissingScope.
func (s *Shaper) Refusal(op *catalog.Operation, r *reply.Reply, credentialAdvice string) string {
	head := strings.TrimSpace(fmt.Sprintf("The API answered %d %s", r.Status, http.StatusText(r.Status))) + ".\n"
	advice := strings.Join(append([]string{nextStep(op, r, credentialAdvice)}, r.Notes...), " ")
	words := strings.TrimSpace(rawjson.Text(gjson.Parse(r.Data)))
	if r.Blob != nil {
		words = fmt.Sprintf("(%d bytes that are not text)", len(r.Blob))
	}
	const cutNoteBytes = 40
	room := min(quotedBytes, s.MaxBytes-len(head)-len(advice)-cutNoteBytes)
	if shown := wording.Clip(words, room); shown != words {
		words = fmt.Sprintf("%s… (cut from %d bytes)", shown, len(words))
	}
	return head + strings.TrimPrefix(words+"\n", "\n") + advice
}

func nextStep(op *catalog.Operation, r *reply.Reply, credentialAdvice string) string {
	wait := wording.Clip(r.Header.Get("Retry-After"), 40)
	scope, lacksScope := MissingScope(r)
	reset, spent := spentRateLimit(r.Header)
	// The last call that a limit allows also has none remaining, and may fail for a reason of its own.
	limited := spent && (r.Status == http.StatusForbidden || r.Status == http.StatusTooManyRequests)
	switch {
	case lacksScope && scope != "":
		return fmt.Sprintf("The credential lacks the scope %q (insufficient_scope). %s", scope, credentialAdvice)
	case lacksScope:
		return "The credential lacks a scope (insufficient_scope). " + credentialAdvice
	case limited && wait != "":
		return "The API's rate limit is spent. Wait before you call again (Retry-After: " + wait + ")."
	case limited && reset != "":
		return "The API's rate limit is spent. Wait until it resets " + describeReset(reset) + "."
	case limited:
		return "The API's rate limit is spent. Try again later."
	case r.Status == http.StatusUnauthorized:
		return credentialAdvice
	case r.Status >= http.StatusInternalServerError && op.Effect != catalog.Read:
		return "The outcome is unknown: check with a read whether it took effect before you repeat it."
	case wait != "":
		return "Wait before you call again (Retry-After: " + wait + ")."
	case r.Status == http.StatusTooManyRequests, r.Status >= http.StatusInternalServerError:
		return "Try again later."
	case r.Status == http.StatusForbidden:
		return "The credential may lack a permission; tell the user if so."
	case r.Status == http.StatusNotFound, r.Status == http.StatusGone:
		return "Check the ids and names; some APIs also answer so when the credential lacks access."
	case r.Status == http.StatusUnsupportedMediaType && tool.MediaTypeAdvice(op) != "":
		return tool.MediaTypeAdvice(op)
	case r.Status == http.StatusConflict, r.Status == http.StatusPreconditionFailed:
		return "Read the current state before you call again."
	}
	return "Correct the arguments and call again."
}

// MissingScope reports whether a reply is OAuth 2's insufficient_scope (RFC 6750), with the scope if the reply names it.
func MissingScope(r *reply.Reply) (scope string, missing bool) {
	const (
		code       = "insufficient_scope"
		scopeBytes = 300
	)
	if r.Status != http.StatusForbidden && r.Status != http.StatusUnauthorized {
		return "", false
	}
	challenges, _ := oauthex.ParseWWWAuthenticate(r.Header.Values("WWW-Authenticate")) // a malformed header says nothing
	for _, challenge := range challenges {
		if challenge.Params["error"] == code {
			scope = challenge.Params["scope"]
			missing = true
		}
	}
	if scope == "" && gjson.Get(r.Data, "error").Str == code {
		scope = gjson.Get(r.Data, "scope").Str
		missing = true
	}
	return wording.Clip(wording.Line(scope), scopeBytes), missing
}
