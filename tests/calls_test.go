package tests

import (
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// callCase is one call of t_op, and the request that it gives or a phrase of its refusal.
type callCase struct {
	name, document, call string
	sends                string // the target, and after a space the body, if there is one
	header               string // a "Name: value" that the request has
	refusal              string
}

func (c callCase) run(t *testing.T) {
	if c.refusal != "" {
		wantRefused(t, c.document, c.call, c.refusal)
		return
	}
	target, content, _ := strings.Cut(c.sends, " ")
	request := wantSent(t, c.document, c.call, target, content)
	if name, want, found := strings.Cut(c.header, ": "); found && request.Header.Get(name) != want {
		t.Errorf("%s is %q, want %q", name, request.Header.Get(name), want)
	}
}

func runCallCases(t *testing.T, cases []callCase) {
	for _, c := range cases {
		t.Run(c.name, c.run)
	}
}

// wantSent calls a document's t_op, and returns the request, which must have the given target and body.
func wantSent(t *testing.T, document, call, target, content string) h.Request {
	t.Helper()
	rig := h.Start(t, h.Setup{Document: document})
	rig.Succeed(t, "t_op", call)
	request := rig.API.Last(t)
	if request.RequestURI != target || request.Content != content {
		t.Errorf("sent %s %q, want %s %q", request.RequestURI, request.Content, target, content)
	}
	return request
}

// wantRefused calls a document's t_op, which must send nothing and answer with an error that has the pieces.
func wantRefused(t *testing.T, document, call string, pieces ...string) {
	t.Helper()
	rig := h.Start(t, h.Setup{Document: document})
	rig.Fail(t, "t_op", call, pieces...)
	if sent := rig.API.Requests(); len(sent) > 0 {
		t.Errorf("%s was sent", sent[0].RequestURI)
	}
}
