package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/cli/browser"
	"github.com/spf13/pflag"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/login"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// Login is the command that logs a person in to an API by OAuth 2, and stores the tokens for the API's servers.
// Make one with [NewLogin], parse its Flags together with those of its Settings, and then Run it.
type Login struct {
	// Flags are the command's own.
	Flags *pflag.FlagSet

	settings   *Settings
	atTerminal bool
	scheme     string
	device     bool
	noBrowser  bool
	wait       time.Duration
	chosen     map[credential.Setting]*string
}

// NewLogin returns the login command of a server with these settings.
func NewLogin(settings *Settings) *Login { return newLogin(settings, openTerminal()) }

func newLogin(settings *Settings, person *terminal) *Login {
	l := &Login{Flags: NewFlagSet(), settings: settings, atTerminal: person != nil, chosen: map[credential.Setting]*string{}}
	const with = "with login: "
	f := l.Flags
	choose := func(setting credential.Setting, usage string) {
		l.chosen[setting] = f.String(string(setting), "", with+usage)
	}

	choose(credential.ClientID, "the `id` of an OAuth application that is registered with the provider")
	f.BoolVar(&l.device, "device", false, with+"show a code to enter in a browser on any device")
	f.BoolVar(&l.noBrowser, "no-browser", false, with+"only print the address to open")
	f.DurationVar(&l.wait, "wait", 10*time.Minute, with+"how long to wait for the person")
	f.StringVar(&l.scheme, "scheme", "", with+"the `name` of the security scheme, if several have a login")
	choose(credential.Scopes, "`scopes` to ask for, separated by spaces (default: those of the operations)")
	choose(credential.Params, "extra `parameters` for the provider, such as audience=https://api.example.com")
	choose(credential.MetadataURL, "`URL` of the provider's OpenID Connect or RFC 8414 metadata")
	choose(credential.AuthorizationURL, "`URL` of the authorization endpoint")
	choose(credential.DeviceURL, "`URL` of the device authorization endpoint")
	choose(credential.TokenURL, "`URL` of the token endpoint")
	choose(credential.RefreshURL, "`URL` at which tokens are refreshed, if that is another")
	choose(credential.RedirectURL, "the application's redirect `URL` (default: "+login.DefaultRedirectURL+", on any port)")
	choose(credential.Issuer, "the `name` that the provider must give as its issuer")
	return l
}

// givenFlag returns the name of one of the command's flags that is on the command line, or "".
func (l *Login) givenFlag() (name string) {
	l.Flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			name = flag.Name
		}
	})
	return name
}

// Run prints the address at which the person logs in, opens it if standard input is a terminal, and waits.
// If the login is denied, abandoned or not the one that was begun, it returns an error and stores nothing.
func (l *Login) Run(ctx context.Context, c *catalog.Catalog, stdout io.Writer) error {
	options, err := l.settings.resolve(c)
	if err != nil {
		return err
	}
	provider, err := l.provider(c, options)
	if err != nil {
		return err
	}
	attempt := login.Attempt{Provider: provider, Device: l.device, Wait: l.wait, Out: stdout}
	if attempt.API, err = loginAPI(c, options); err != nil {
		return err
	}
	if attempt.Client, err = providerClient(options); err != nil {
		return err
	}
	if l.atTerminal && !l.noBrowser {
		attempt.Open = browser.OpenURL
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	return attempt.Run(ctx)
}

// provider returns the one to log in to, with what the flags and the variables choose.
func (l *Login) provider(c *catalog.Catalog, options runtimeapi.Options) (credential.Provider, error) {
	env := &credential.Environment{Getenv: options.Getenv}
	providers := credential.ReadProviders(c, env, options.BaseURL != "")
	index := max(slices.IndexFunc(providers, credential.Provider.OffersLogin), 0)
	if l.scheme != "" {
		index = slices.IndexFunc(providers, func(p credential.Provider) bool { return p.Scheme.Name == wording.Snake(l.scheme) })
	}
	if index < 0 {
		return credential.Provider{}, Usagef("--scheme: the document has no OAuth 2 scheme %q", l.scheme)
	}
	chosen := map[credential.Setting]string{}
	for setting, value := range l.chosen {
		if *value != "" {
			chosen[setting] = *value
		}
	}
	return providers[index].With(chosen), env.Err()
}

// loginAPI describes the API as a server with these options would call it.
func loginAPI(c *catalog.Catalog, options runtimeapi.Options) (login.API, error) {
	if options.LoginFolder == "" {
		return login.API{}, errors.New("the user's configuration folder is not known; set --login-folder")
	}
	server, err := request.MainServerURL(c, options.BaseURL)
	if err != nil {
		return login.API{}, err
	}
	api := login.API{
		Server:  server,
		Origins: []string{credential.Origin(server)},
		File:    credential.NewLoginFile(options.LoginFolder, c.Prefix, server),
	}
	everyToolset := len(options.Toolsets) == 0 || slices.Contains(options.Toolsets, "all")
	for _, op := range c.Operations {
		for _, sent := range c.Requests(op) {
			own, err := request.ServerURL(c.ServerOf(sent), options.BaseURL)
			if err == nil && !slices.Contains(api.Origins, credential.Origin(own)) {
				api.Origins = append(api.Origins, credential.Origin(own))
			}
		}
		inToolsets := everyToolset || slices.Contains(options.Toolsets, op.Toolset)
		allowed := op.Effect == catalog.Read || !options.ReadOnly
		if inToolsets && allowed {
			api.Operations = append(api.Operations, c.Requests(op)...)
		}
	}
	return api, nil
}

// providerClient returns a client that follows no redirect, so that a code or a secret goes only where it was meant to.
func providerClient(options runtimeapi.Options) (*http.Client, error) {
	client := &http.Client{CheckRedirect: send.NoRedirect, Timeout: options.Timeout}
	if options.HTTPClient != nil {
		client.Transport = send.Through(options.HTTPClient)
		return client, nil
	}
	var err error
	client.Transport, err = send.NewTransport(send.TLS(options.TLS))
	return client, err
}

// Logout deletes the login that is stored for a catalog's API, if there is one. Running servers stop using it at their next call.
func (s *Settings) Logout(ctx context.Context, c *catalog.Catalog, stdout io.Writer) error {
	options, err := s.resolve(c)
	if err != nil {
		return err
	}
	api, err := loginAPI(c, options)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	existed, err := api.File.Remove(ctx)
	switch {
	case err != nil:
	case existed:
		_, err = fmt.Fprintf(
			stdout,
			"Logged out of %s. The provider still lists the application until you revoke it there.\n",
			api.Origins[0],
		)
	default:
		_, err = fmt.Fprintf(stdout, "No login is stored for %s.\n", api.Origins[0])
	}
	return err
}
