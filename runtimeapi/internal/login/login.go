// Package login logs a person in to an API by OAuth 2, and stores the tokens for package credential to use.
package login

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// API is what a login is for.
type API struct {
	// Server is the base URL, to which a provider's endpoints may be relative.
	Server *url.URL
	// Origins are all that will get the access token.
	Origins []string
	// Operations are those whose scopes are asked for, unless the person chooses others.
	Operations []*catalog.Operation
	// File is where the login is stored.
	File credential.LoginFile
}

// Attempt is one try at a login.
type Attempt struct {
	API      API
	Provider credential.Provider
	// Device asks for the device flow. Without it, that flow is used only if the provider has no other.
	Device bool
	// Wait is how long the person has.
	Wait time.Duration
	// Client reaches the provider.
	Client *http.Client
	// Out is where the person reads what to do.
	Out io.Writer
	// Open shows a page in the person's browser. It may be nil.
	Open func(address string) error
}

// plan is an Attempt whose endpoints are known.
type plan struct {
	Attempt

	metadata credential.Metadata
	flow     catalog.Flow
	config   oauth2.Config
	params   []oauth2.AuthCodeOption
}

// Run takes the person through the login, and stores it. After an error, whatever was stored before is unchanged.
func (a Attempt) Run(ctx context.Context) error {
	if _, err := a.API.File.Read(); errors.Is(err, credential.ErrNewerLogin) {
		return err
	}
	p, err := a.plan(ctx)
	if err != nil {
		return err
	}
	token, err := p.getToken(ctx)
	if err != nil {
		return fmt.Errorf("%w; nothing was stored", err)
	}
	login := credential.Login{
		ID:           rand.Text(),
		Origins:      a.API.Origins,
		TokenURL:     p.flow.TokenURL,
		MetadataURL:  p.metadata.URL,
		RefreshURL:   p.flow.RefreshURL,
		Scheme:       a.Provider.Scheme.Name,
		Settings:     a.Provider.Chosen,
		ClientSecret: a.Provider.ClientSecret,
		Scopes:       p.config.Scopes,
	}
	if err := a.API.File.Write(ctx, login.WithToken(token)); err != nil {
		return fmt.Errorf("the login could not be stored: %w", err)
	}
	fmt.Fprintf(a.Out, "Logged in to %s. The tokens are in %s.\n", a.API.Origins[0], a.API.File)
	if token.RefreshToken == "" && !token.Expiry.IsZero() {
		fmt.Fprintf(a.Out, "The provider gave no refresh token, so the login ends in %s.\n", time.Until(token.Expiry).Round(time.Second))
	}
	return nil
}

func (a Attempt) plan(ctx context.Context) (*plan, error) {
	p := &plan{Attempt: a}
	params, err := credential.ParseParams(a.Provider.Chosen[credential.Params])
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", credential.Params, err)
	}
	for name := range params {
		p.params = append(p.params, oauth2.SetAuthURLParam(name, params.Get(name)))
	}
	if a.Provider.Chosen[credential.ClientID] == "" {
		return nil, fmt.Errorf(
			"a login needs the id of an OAuth application: register one with the provider, with the redirect URL %s, and %s",
			DefaultRedirectURL,
			a.howToSet(credential.ClientID),
		)
	}
	if err := p.discover(ctx); err != nil {
		return nil, err
	}
	if err := p.chooseFlow(); err != nil {
		return nil, err
	}
	p.config = oauth2.Config{
		ClientID:     a.Provider.Chosen[credential.ClientID],
		ClientSecret: a.Provider.ClientSecret,
		Endpoint:     oauth2.Endpoint{TokenURL: p.flow.TokenURL, AuthStyle: credential.AuthStyle(a.Provider.ClientSecret)},
		Scopes:       p.scopes(),
	}
	return p, nil
}

func (a Attempt) howToSet(setting credential.Setting) string {
	return fmt.Sprintf("pass --%s or set %s", setting, a.Provider.Variable(setting))
}

// discover reads the provider's metadata, unless the person has replaced the provider that the document names.
func (p *plan) discover(ctx context.Context) (err error) {
	chosen := p.Provider.Chosen
	choseEndpoints := chosen[credential.TokenURL] != "" && cmp.Or(chosen[credential.AuthorizationURL], chosen[credential.DeviceURL]) != ""
	if choseEndpoints && chosen[credential.MetadataURL] == "" {
		return nil
	}
	if p.metadata, err = p.Provider.Discover(ctx, p.Client, p.API.Server); err != nil || p.metadata.URL == "" {
		return err
	}
	// Metadata that could claim any issuer would make the check of the redirect's issuer worthless (RFC 8414, section 3.3).
	issuer := p.metadata.Issuer
	wanted := chosen[credential.Issuer]
	switch {
	case wanted != "" && issuer != wanted:
		return fmt.Errorf("the metadata at %s is of the issuer %q, not %q", p.metadata.URL, issuer, wanted)
	case wanted == "" && !sameOrigin(issuer, p.metadata.URL):
		return fmt.Errorf("the metadata at %s is of the issuer %q, which is elsewhere; if you trust that, %s",
			p.metadata.URL, issuer, p.howToSet(credential.Issuer))
	}
	return nil
}

func sameOrigin(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil && credential.Origin(first) == credential.Origin(second)
}

func (p *plan) chooseFlow() (err error) {
	missing := credential.DeviceURL
	if !p.Device {
		missing = credential.AuthorizationURL
		if p.flow, err = p.Provider.CodeFlow(p.metadata, p.API.Server); err != nil {
			return err
		}
	}
	if p.flow.StartURL == "" {
		p.Device = true
		if p.flow, err = p.Provider.DeviceFlow(p.metadata, p.API.Server); err != nil {
			return err
		}
	}
	switch {
	case p.flow.StartURL == "":
	case p.flow.TokenURL == "":
		missing = credential.TokenURL
	default:
		return nil
	}
	name := strings.TrimSuffix(string(missing), "-url")
	if p.metadata.URL != "" {
		return fmt.Errorf("the provider's metadata gives no %s URL; %s", name, p.howToSet(missing))
	}
	return fmt.Errorf("the document gives no %s URL; %s. For a provider that publishes its endpoints, %s",
		name, p.howToSet(missing), p.howToSet(credential.MetadataURL))
}

// scopes returns those that the person chose, or else those that the operations need.
func (p *plan) scopes() []string {
	if chosen := p.Provider.Chosen[credential.Scopes]; chosen != "" {
		return strings.Fields(chosen)
	}
	var scopes []string
	hasScheme := func(r catalog.Requirement) bool { return slices.Contains(r.Schemes, p.Provider.Scheme.Name) }
	for _, op := range p.API.Operations {
		// Each requirement is enough on its own.
		if index := slices.IndexFunc(op.Security, hasScheme); index >= 0 {
			scopes = append(scopes, op.Security[index].Scopes...)
		}
	}
	// An OpenID provider may refuse a request without the first, and gives no refresh token without the second.
	for _, scope := range []string{"openid", "offline_access"} {
		if slices.Contains(p.metadata.Scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

func (p *plan) getToken(ctx context.Context) (*oauth2.Token, error) {
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, p.Client), p.Wait)
	defer cancel()
	fmt.Fprintf(p.Out, "The tokens will come from %s, and be sent to %s.\n", p.flow.TokenURL, strings.Join(p.API.Origins, " and "))
	flow := p.byCode
	if p.Device {
		flow = p.byDevice
	}
	token, err := flow(ctx)
	switch {
	case err == nil:
		return token, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("the login was not finished within %s", p.Wait)
	case ctx.Err() != nil:
		return nil, errors.New("the login was interrupted")
	}
	return nil, credential.MaskError(explain(err), p.Provider.ClientSecret)
}

// explain puts a provider's refusal into plain words, and leaves any other error as it is.
func explain(err error) error {
	var answer *oauth2.RetrieveError
	if !errors.As(err, &answer) {
		return err
	}
	if answer.ErrorCode == "" {
		return fmt.Errorf("the provider answered %d: %q", answer.Response.StatusCode, answer.Body)
	}
	return refusal(answer.ErrorCode, answer.ErrorDescription)
}

var errCodeExpired = errors.New("the code expired before the login was finished")

// refusal quotes the provider's words, which keeps control characters away from the terminal.
func refusal(code, description string) error {
	words := code
	if description != "" {
		words += ": " + description
	}
	switch code {
	case "access_denied":
		return fmt.Errorf("the login was denied (%q)", words)
	case "expired_token":
		return errCodeExpired
	}
	return fmt.Errorf("the provider refused the login (%q)", words)
}

// show prints an address, and opens it if there is a browser.
func (a Attempt) show(instruction, address string) {
	fmt.Fprintf(a.Out, "%s\n\n  %s\n\n", instruction, address)
	if a.Open != nil {
		// Opening may last as long as the browser runs. If it fails, the person still has the address.
		go func() { _ = a.Open(address) }()
	}
}
