package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"golang.org/x/oauth2"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// byDevice runs the device flow (RFC 8628).
func (p *plan) byDevice(ctx context.Context) (*oauth2.Token, error) {
	config := p.config
	config.Endpoint.DeviceAuthURL = p.flow.StartURL
	// Left to find the style, the library would ask twice each time that the provider says to wait.
	config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	params := p.params
	if config.ClientSecret != "" {
		params = append(params, oauth2.SetAuthURLParam("client_secret", config.ClientSecret))
	}
	device, err := config.DeviceAuth(ctx, params...)
	if err != nil {
		return nil, err
	}
	page, err := url.Parse(cmp.Or(device.VerificationURIComplete, device.VerificationURI))
	isWeb := err == nil && (page.Scheme == "https" || page.Scheme == "http")
	if !isWeb || device.DeviceCode == "" {
		return nil, fmt.Errorf(
			"%s gave no code and web page for the login; check the client id, and --%s",
			p.flow.StartURL,
			credential.DeviceURL,
		)
	}
	p.show(fmt.Sprintf("To log in, open this address on any device, and enter or confirm the code %q:", device.UserCode), page.String())

	device.Interval = max(device.Interval, 0) // the library panics on a negative one
	config.Scopes = nil                       // they belong only in the first request
	token, err := config.DeviceAccessToken(ctx, device, p.params...)
	hasExpired := !device.Expiry.IsZero() && !time.Now().Before(device.Expiry)
	if errors.Is(err, context.DeadlineExceeded) && hasExpired {
		return nil, errCodeExpired
	}
	return token, err
}
