package send

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

const mostRedirects = 10

// follow sends request and then each redirect that is safe to follow.
func (s *Sender) follow(request *http.Request, plan Plan) (*Response, error) {
	origin, transport, secrets := request.URL, s.API, plan.Grant.Secrets
	for range mostRedirects {
		reply, err := s.once(transport, request, plan)
		if err != nil {
			return nil, err
		}
		target := redirectTarget(request, reply)
		_, leaks := secrets.Hide(reply.Header.Get("Location"))
		switch {
		case target == nil:
			return reply, nil
		case !plan.Read && reply.Status == http.StatusSeeOther:
			return s.seeOther(request, target, reply, plan), nil
		case !plan.Read && (reply.Status < http.StatusSeeOther || !sameOrigin(origin, target)):
			return nil, fmt.Errorf(
				"the API answered %d and pointed to %s. A write is not redirected, and it may or may not have taken effect: check with a read. If the API has moved, the operator can set --base-url",
				reply.Status,
				reply.Header.Get("Location"),
			)
		case sameOrigin(request.URL, target):
			request = redirected(request, target, reply.Status)
		case s.allowed(target) && !leaks && (request.ContentLength == 0 || reply.Status == http.StatusSeeOther):
			request = redirected(request, target, reply.Status)
			request.Header = http.Header{"Accept": request.Header["Accept"], "User-Agent": request.Header["User-Agent"]}
			transport, plan.Grant = s.Elsewhere, credential.Grant{}
		default:
			return reply, nil
		}
	}
	return nil, fmt.Errorf("the API redirected more than %d times", mostRedirects)
}

// seeOther fetches the outcome of a write that has succeeded, so a failure to fetch it is not the call's.
func (s *Sender) seeOther(request *http.Request, target *url.URL, reply *Response, plan Plan) *Response {
	if !sameOrigin(request.URL, target) {
		return reply
	}
	plan.Read = true
	outcome, err := s.follow(redirected(request, target, reply.Status), plan)
	if err != nil || outcome.Status >= http.StatusBadRequest {
		return reply
	}
	outcome.Header.Set("Location", cmp.Or(outcome.Header.Get("Location"), reply.Header.Get("Location")))
	return outcome
}

func redirectTarget(request *http.Request, reply *Response) *url.URL {
	switch reply.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		if location := reply.Header.Get("Location"); location != "" {
			target, _ := request.URL.Parse(location)
			return target
		}
	}
	return nil
}

func redirected(request *http.Request, target *url.URL, status int) *http.Request {
	next := request.Clone(request.Context())
	next.URL, next.Host = target, target.Host
	if status == http.StatusSeeOther && next.Method != http.MethodHead {
		next.Method, next.Body, next.GetBody, next.ContentLength = http.MethodGet, nil, nil, 0
		next.Header.Del("Content-Type")
	}
	return next
}

func sameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		if u.Scheme == "https" {
			return cmp.Or(u.Port(), "443")
		}
		return cmp.Or(u.Port(), "80")
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func (s *Sender) allowed(target *url.URL) bool {
	return slices.ContainsFunc(s.RedirectHosts, func(host string) bool {
		if domain, wildcard := strings.CutPrefix(host, "*"); wildcard && strings.HasPrefix(domain, ".") {
			return strings.HasSuffix(strings.ToLower(target.Hostname()), strings.ToLower(domain))
		}
		return strings.EqualFold(host, target.Host) || strings.EqualFold(host, target.Hostname())
	})
}
