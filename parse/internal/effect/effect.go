// Package effect works out what an operation does to the world, from its method and from the English words of its id,
// path, summary and description. Doubt resolves toward caution.
package effect

import (
	"net/http"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Evidence is what the document says of an operation.
type Evidence struct {
	Method string
	// Path is the template, with any query or fragment that the document appends.
	Path string
	ID   string
	// Summary is the operation's own, or else the first sentence of its description.
	Summary string
	// Description is the operation's own summary and description, as plain text.
	Description string
	// SameSummary holds the ids of the path's other operations that have this summary.
	SameSummary []string
	// Creates says that a documented reply is 201 Created.
	Creates bool
}

// Verdict is an operation's effect, and how sure it is.
type Verdict struct {
	Effect catalog.Effect
	// Additive marks a write that plainly only adds.
	Additive bool
	// Appends marks a PUT that makes a new thing each time, and so is not idempotent.
	Appends bool
	// LooksLikeRead marks a POST that has a verb that reads and no verb of change. Only its author may call it a read.
	LooksLikeRead bool
	// IsQuery marks a POST that looks like a read, and whose verb only finds what is stored.
	IsQuery bool
	// OnlyByMethod marks a GET that is a read although no word of it is known to say so.
	OnlyByMethod bool
}

// Judge returns the effect that the evidence supports.
func Judge(e Evidence) Verdict {
	switch e.Method {
	case http.MethodDelete, "PURGE":
		return Verdict{Effect: catalog.Irreversible}
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY":
		return readSources(e).judgeSafeMethod()
	}
	return readSources(e).judgeUnsafeMethod()
}
