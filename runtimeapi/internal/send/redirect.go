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
func (d *delivery) follow(request *http.Request) (*Response, error) {
	to := route{transport: d.API, credentials: d.Credentials}
	for range 1 + mostRedirects {
		response, err := d.exchange(to, request)
		if err != nil {
			return nil, err
		}
		target := redirectTarget(request, response)
		if target == nil {
			return response, nil
		}
		staysHere := SameOrigin(request.URL, target)
		keepsMethod := response.Status == http.StatusTemporaryRedirect || response.Status == http.StatusPermanentRedirect
		next := redirected(request, target, response.Status)
		switch {
		case staysHere && (d.Read || keepsMethod):
		case d.Read && d.mayLeave(next, response):
			next.Header = http.Header{"Accept": next.Header["Accept"], "User-Agent": next.Header["User-Agent"]}
			to = route{transport: d.Elsewhere, credentials: credential.None()}
		case d.Read:
			return response, nil
		case response.Status != http.StatusSeeOther:
			return nil, fmt.Errorf("the API answered %d and pointed to %s. A write is not redirected, "+
				"and it may or may not have taken effect: check with a read. If the API has moved, the operator can set --base-url",
				response.Status, response.Header.Get("Location"))
		case staysHere:
			return d.fetchOutcome(next, response), nil
		default:
			return response, nil
		}
		request = next
	}
	if d.Read {
		return nil, fmt.Errorf("the API redirected more than %d times", mostRedirects)
	}
	return nil, fmt.Errorf("the API redirected more than %d times. Check with a read whether the write took effect", mostRedirects)
}

// mayLeave reports whether a read may go on to another origin: one that the operator allows, with no body and no secret.
func (d *delivery) mayLeave(next *http.Request, redirect *Response) bool {
	_, holdsSecret := d.Credentials.Secrets().Hide(redirect.Header.Get("Location"))
	return d.allowed(next.URL) && !holdsSecret && next.ContentLength == 0
}

// fetchOutcome reads what the 303 of a write points to. The write has succeeded, so a failure to read is not the call's.
func (d *delivery) fetchOutcome(request *http.Request, seeOther *Response) *Response {
	reading := *d
	reading.Read = true
	outcome, err := reading.follow(request)
	if err != nil || outcome.Status >= http.StatusBadRequest {
		return seeOther
	}
	outcome.Header.Set("Location", cmp.Or(outcome.Header.Get("Location"), seeOther.Header.Get("Location")))
	return outcome
}

func redirectTarget(request *http.Request, response *Response) *url.URL {
	switch response.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		if location := response.Header.Get("Location"); location != "" {
			target, _ := request.URL.Parse(location)
			return target
		}
	}
	return nil
}

func redirected(request *http.Request, target *url.URL, status int) *http.Request {
	next := request.Clone(request.Context())
	next.URL = target
	next.Host = target.Host
	if status == http.StatusSeeOther && next.Method != http.MethodHead {
		next.Method = http.MethodGet
		next.Body = nil
		next.GetBody = nil
		next.ContentLength = 0
		next.Header.Del("Content-Type")
	}
	return next
}

// SameOrigin reports whether two URLs have one scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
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
