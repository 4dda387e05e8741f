package runtimeapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Reply is the API's whole answer to a call. It is decoded and its credentials are masked,
// but nothing is cut, and no field is dropped unless x-mcp redacts it.
type Reply struct {
	// Status is the HTTP status.
	Status int
	// Header holds the HTTP headers.
	Header http.Header
	// Data is the body as compact JSON. Text is a JSON string, and a stream of events or lines is a list.
	// It is empty if there was no body, or if the body is in Blob.
	Data string
	// Blob is a body that is not text. Header has its type.
	Blob []byte
	// Notes are sentences for the model. Middleware may add to them.
	Notes []string
	// Incomplete says that Data or Blob is only a part of what the API has, and a note says why.
	// Server.Do returns such a reply only inside an Error.
	Incomplete bool
	// More says that the API has a further page. It is set after middleware has run.
	More bool
	// Next is the JSON arguments of the call that gets that page, or "" if they are not known.
	// Pass them to Server.Do unchanged, as a json.RawMessage. They may hold a link that only the same caller can follow.
	Next string
}

// Result is Reply, by the name that a Handler uses.
type Result = Reply

// Decode stores the reply's Data in the value that into points to, as json.Unmarshal does.
//
//	var page struct{ Items []Pod }
//	err := reply.Decode(&page)
func (r *Reply) Decode(into any) error {
	if r.Data == "" {
		return errors.New("the reply has no JSON or text to decode")
	}
	if err := json.Unmarshal([]byte(r.Data), into); err != nil {
		return fmt.Errorf("decoding the reply: %w", err)
	}
	return nil
}
