package runtimeapi

import (
	"context"
	"net/http"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
)

// pagingCall returns what paging needs to know of a call whose request is built.
func (s *Server) pagingCall(in *invocation, call *checkedCall) paging.Call {
	return paging.Call{
		Catalog:    s.catalog,
		Builder:    &call.op.builder,
		Checker:    call.op.checker,
		Signer:     s.signer,
		Caller:     &in.caller,
		Values:     call.values,
		AllPages:   call.allPages != nil,
		FirstPages: call.allPages,
	}
}

// findNextPage fills in the reply's More and Next. If the caller has had this page already,
// it returns the arguments of the call to make in its place.
func findNextPage(ctx context.Context, page *paging.Call, answer *Reply) (instead rawjson.Object) {
	// Some APIs page a list with 206 and a range of items. Such a reply is a whole page.
	isRangeOfItems := answer.Status == http.StatusPartialContent && strings.IndexAny(answer.Data, "[{") == 0
	if answer.Incomplete && !isRangeOfItems {
		return nil // the next page would pass over what is missing from this one
	}
	name := page.Builder.Operation.Name
	next := page.Next(ctx, paging.Page{Status: answer.Status, Header: answer.Header, Data: answer.Data})
	switch next.Outcome {
	case paging.Repeated:
		return next.Arguments
	case paging.More:
		answer.More = true
		if next.Arguments != nil {
			answer.Next = next.Arguments.String()
			answer.Incomplete = false
		}
	case paging.Full:
		answer.Notes = append(answer.Notes, name+" gave a full page, so more may follow. To be sure, ask for the page after it.")
	case paging.Last:
		answer.Incomplete = false
	case paging.PastTheEnd:
		answer.Data = ""
		answer.Blob = nil
		answer.Incomplete = false
	case paging.Unsure:
		answer.Notes = append(answer.Notes, name+" does not show where its pages end, so pages() may lack some.")
	}
	return nil
}
