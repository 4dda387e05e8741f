package login

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/oauth2"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// DefaultRedirectURL is where the provider sends the browser back to. A free port is added, as RFC 8252 allows on loopback.
const DefaultRedirectURL = "http://127.0.0.1/callback"

// byCode runs the authorization code flow, with PKCE.
func (p *plan) byCode(ctx context.Context) (*oauth2.Token, error) {
	listener, redirect, err := listen(ctx, cmp.Or(p.Provider.Chosen[credential.RedirectURL], DefaultRedirectURL))
	if err != nil {
		return nil, err
	}
	redirects := make(chan url.Values, 1)
	server := &http.Server{Handler: receive(cmp.Or(redirect.Path, "/"), redirects), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it ends with Close, and the wait below has a limit of its own
	defer server.Close()

	config := p.config
	config.Endpoint.AuthURL = p.flow.StartURL
	config.RedirectURL = redirect.String()
	state := rand.Text()
	verifier := oauth2.GenerateVerifier()
	p.show("To log in, open this address in a browser on this machine:",
		config.AuthCodeURL(state, append(p.params, oauth2.S256ChallengeOption(verifier))...))

	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case answer := <-redirects:
		if err := p.check(answer, state); err != nil {
			return nil, err
		}
		return config.Exchange(ctx, answer.Get("code"), append(p.params, oauth2.VerifierOption(verifier))...)
	}
}

// listen listens where a redirect URL says, and returns that URL with its port.
func listen(ctx context.Context, address string) (net.Listener, *url.URL, error) {
	redirect, err := url.Parse(address)
	if err != nil || redirect.Scheme != "http" || !credential.IsLoopback(redirect.Hostname()) {
		return nil, nil, fmt.Errorf("the redirect URL must be on this machine, like %s, not %q", DefaultRedirectURL, address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(redirect.Hostname(), cmp.Or(redirect.Port(), "0")))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot wait for the browser at %s: %w", address, err)
	}
	redirect.Host = net.JoinHostPort(redirect.Hostname(), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return listener, redirect, nil
}

// receive passes on the query of the first redirect to path. A browser also asks for other things, such as an icon.
func receive(path string, redirects chan<- url.Values) http.HandlerFunc {
	const page = "You can close this page. The terminal says how the login went.\n"
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		isRedirect := query.Has("code") || query.Has("error")
		if r.URL.Path != path || !isRedirect {
			http.NotFound(w, r)
			return
		}
		// The page is sent whole before the login goes on, as that closes the connection.
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		fmt.Fprint(w, page)
		_ = http.NewResponseController(w).Flush() // the login does not depend on the page
		select {
		case redirects <- query:
		default:
		}
	}
}

// check refuses a redirect that does not answer this login, or that brings no code.
func (p *plan) check(answer url.Values, state string) error {
	if subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(state)) != 1 {
		return errors.New("the browser came back with the state of another login, perhaps from an earlier address")
	}
	if err := p.checkIssuer(answer.Get("iss")); err != nil {
		return err
	}
	if answer.Has("error") {
		return refusal(answer.Get("error"), answer.Get("error_description"))
	}
	return nil
}

// checkIssuer keeps one provider's code from being sent to another (RFC 9207).
func (p *plan) checkIssuer(named string) error {
	wanted := cmp.Or(p.Provider.Chosen[credential.Issuer], p.metadata.Issuer)
	switch {
	case named == "" && p.metadata.NamesIssuer:
		return errors.New("the browser came back with no issuer, though the provider says that it always names one")
	case named == "":
		return nil
	case wanted != "" && named != wanted:
		return fmt.Errorf("the browser came back from the issuer %q, not %q", named, wanted)
	case wanted == "" && !sameOrigin(named, p.flow.TokenURL):
		return fmt.Errorf("the browser came back from the issuer %q, and the token URL is elsewhere (if you trust both, %s)",
			named, p.howToSet(credential.Issuer))
	}
	return nil
}
