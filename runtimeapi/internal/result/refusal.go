package result

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

const quotedBytes = 4000

// Refusal returns the text of the error for a status of 400 or more. credentialAdvice says what to do about a 401.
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
	switch wait := wording.Clip(r.Header.Get("Retry-After"), 40); {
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
