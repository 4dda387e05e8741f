package reply

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/fields"
)

// Redact removes what is at paths from the reply. Whatever they cannot be applied to is withheld,
// as it may hold the same values: bytes, text, and JSON that is broken or cut short.
func (r *Reply) Redact(ctx context.Context, paths []string) {
	if r.Data == "" && r.Blob == nil {
		return
	}
	mediaType := r.Header.Get("Content-Type")
	isEvents := catalog.BareMediaType(mediaType) == catalog.EventStream
	isStream := isEvents || catalog.FormatOf(mediaType) == catalog.JSONLines
	if r.Blob != nil || strings.HasPrefix(r.Data, `"`) || r.mayStartMidValue() || r.Incomplete && !isStream && !r.isRange() {
		r.withhold()
		return
	}
	if isStream {
		r.dropText(isEvents)
	}
	if isEvents {
		// A document may describe an event, or only its data.
		for _, path := range paths {
			paths = append(slices.Clip(paths), "data."+strings.Join(rawjson.SplitPath(path), "."))
		}
	}
	var err error
	if r.Data, err = fields.Drop(ctx, r.Data, paths); err != nil {
		r.withhold()
	}
}

func (r *Reply) isRange() bool { return r.Status == http.StatusPartialContent }

// mayStartMidValue reports whether the reply is a range of bytes, in which JSON that looks whole may be an inner value.
func (r *Reply) mayStartMidValue() bool {
	return r.isRange() && r.Incomplete && strings.HasPrefix(strings.ToLower(r.Header.Get("Content-Range")), "bytes")
}

func (r *Reply) withhold() {
	r.Data = ""
	r.Blob = nil
	r.Incomplete = true
	r.Notes = append(r.Notes, "The reply's body is withheld: it is not whole JSON, so the fields that this server hides cannot be removed.")
}

// dropText removes the lines or events of a stream that are not JSON.
func (r *Reply) dropText(isEvents bool) {
	var kept []string
	dropped := false
	for item := range gjson.Parse(r.Data).Values() {
		content := item
		if isEvents {
			content = item.Get("data")
		}
		if content.Str == "" {
			kept = append(kept, item.Raw)
		} else {
			dropped = true
		}
	}
	if dropped {
		r.Data = rawjson.Array(kept)
		r.Notes = append(r.Notes, "The parts of the stream that are not JSON are withheld, as this server hides some fields.")
	}
}
