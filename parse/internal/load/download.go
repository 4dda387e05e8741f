package load

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

const (
	fetchTimeout = 2 * time.Minute
	maxRedirects = 10
)

// originTransport uses a source's header and transport for the origin of its document, and for no other.
// It decides for each request, so a redirect takes neither along.
type originTransport struct {
	origin    *url.URL
	header    http.Header
	transport http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (t originTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !sameOrigin(t.origin, request.URL) {
		return http.DefaultTransport.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	maps.Copy(request.Header, t.header)
	request.Host = cmp.Or(t.header.Get("Host"), request.Host)
	if t.transport == nil {
		return http.DefaultTransport.RoundTrip(request)
	}
	return t.transport.RoundTrip(request)
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

func (d *Document) download(ctx context.Context, location *url.URL, mayReach func(*url.URL) bool) (*tree.File, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json, application/yaml, */*;q=0.5")
	client := http.Client{Transport: d.transport, Timeout: fetchTimeout}
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects || !mayReach(next.URL) {
			return fmt.Errorf("it redirects to %s, which needs --allow-ref, or is a loop", shownURL(next.URL))
		}
		return nil
	}
	response, err := client.Do(request)
	if withURL := new(url.Error); errors.As(err, &withURL) {
		if errors.As(err, new(x509.UnknownAuthorityError)) && d.isOwnOrigin(withURL.URL) {
			return nil, fmt.Errorf("%w; name its authority with --ca-file", withURL.Err)
		}
		return nil, withURL.Err // the URL may hold credentials
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, d.refusal(response)
	}
	return d.parse(shownURL(location), response.Request.URL, response.Body, response.ContentLength)
}

func (d *Document) isOwnOrigin(address string) bool {
	return sameOrigin(d.transport.origin, locate(address))
}

// refusal returns the error for a response that holds no document.
func (d *Document) refusal(response *http.Response) error {
	status := fmt.Sprintf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	wantsCredential := response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden
	switch from := response.Request.URL; {
	case !wantsCredential:
		return errors.New(status)
	case !sameOrigin(d.transport.origin, from):
		return fmt.Errorf("%s at %s; --header is sent only to the origin of the document's own URL", status, from.Host)
	case len(d.transport.header) == 0:
		return fmt.Errorf("%s; pass a credential with --header 'Name: value'", status)
	}
	return errors.New(status)
}

// shownURL leaves out the parts of a URL that may be credentials.
func shownURL(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}
