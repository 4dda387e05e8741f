package credential

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const mostMetadataBytes = 1 << 20

// Metadata is what a provider says of itself, by OpenID Connect Discovery or RFC 8414.
type Metadata struct {
	// URL is where it was read. It is empty if none was read.
	URL string `json:"-"`

	Issuer           string   `json:"issuer"`
	AuthorizationURL string   `json:"authorization_endpoint"`
	DeviceURL        string   `json:"device_authorization_endpoint"`
	TokenURL         string   `json:"token_endpoint"`
	Scopes           []string `json:"scopes_supported"`
	// NamesIssuer promises that each redirect carries the issuer's name (RFC 9207).
	NamesIssuer bool `json:"authorization_response_iss_parameter_supported"`
}

// Discover reads the provider's metadata. It returns the zero value if no URL is known. server is the API's base URL.
func (p Provider) Discover(ctx context.Context, client *http.Client, server *url.URL) (Metadata, error) {
	address, err := p.locate(MetadataURL, p.Scheme.MetadataURL, "", server)
	if err != nil || address == "" {
		return Metadata{}, err
	}
	metadata, err := fetchMetadata(ctx, client, address)
	if err != nil {
		return Metadata{}, fmt.Errorf("could not read the provider's metadata at %s: %w", address, err)
	}
	return metadata, nil
}

func fetchMetadata(ctx context.Context, client *http.Client, address string) (Metadata, error) {
	metadata := Metadata{URL: address}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return metadata, err
	}
	response, err := client.Do(request)
	if err != nil {
		return metadata, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return metadata, fmt.Errorf("it answered %d", response.StatusCode)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, mostMetadataBytes)).Decode(&metadata); err != nil {
		return metadata, err
	}
	if metadata.TokenURL == "" {
		return metadata, errors.New("it names no token_endpoint")
	}
	return metadata, nil
}

// CodeFlow returns the absolute endpoints of the authorization code flow. One that nothing names is empty.
func (p Provider) CodeFlow(metadata Metadata, server *url.URL) (catalog.Flow, error) {
	flow, err := p.tokenEndpoints(p.Scheme.CodeFlow, metadata, server)
	if err == nil {
		flow.StartURL, err = p.locate(AuthorizationURL, p.Scheme.CodeFlow.StartURL, metadata.AuthorizationURL, server)
	}
	return flow, err
}

// DeviceFlow is like CodeFlow, for the device flow.
func (p Provider) DeviceFlow(metadata Metadata, server *url.URL) (catalog.Flow, error) {
	// A document older than OpenAPI 3.2 cannot describe this flow, but its token endpoint is the other flow's.
	flow, err := p.tokenEndpoints(cmp.Or(p.Scheme.DeviceFlow, p.Scheme.CodeFlow), metadata, server)
	if err == nil {
		flow.StartURL, err = p.locate(DeviceURL, p.Scheme.DeviceFlow.StartURL, metadata.DeviceURL, server)
	}
	return flow, err
}

// tokenEndpoints returns where tokens are issued, and where they are refreshed.
func (p Provider) tokenEndpoints(documented catalog.Flow, metadata Metadata, server *url.URL) (catalog.Flow, error) {
	if p.Chosen[TokenURL] != "" {
		documented.RefreshURL = "" // a refresh token must not go to another provider than the one that issued it
	}
	tokenURL, tokenErr := p.locate(TokenURL, cmp.Or(documented.TokenURL, p.Scheme.TokenURL), metadata.TokenURL, server)
	refreshURL, refreshErr := p.locate(RefreshURL, documented.RefreshURL, "", server)
	return catalog.Flow{TokenURL: tokenURL, RefreshURL: cmp.Or(refreshURL, tokenURL)}, cmp.Or(tokenErr, refreshErr)
}

// locate returns an endpoint's absolute URL, or "" if nothing names it.
// A person's choice wins over the document, and that over the metadata, unless the person chose the metadata.
// Plain HTTP beyond loopback must follow from a person's choice.
func (p Provider) locate(setting Setting, documented, discovered string, server *url.URL) (string, error) {
	var address string
	var mayBePlain bool
	switch {
	case p.Chosen[setting] != "":
		address = p.Chosen[setting]
		mayBePlain = true
	case p.Chosen[MetadataURL] != "":
		address = discovered
		mayBePlain = isPlain(p.Chosen[MetadataURL], server)
	case documented != "":
		address = documented
		mayBePlain = p.plainHTTP && !strings.Contains(documented, "//")
	default:
		address = discovered
		mayBePlain = p.plainHTTP && strings.HasPrefix(discovered, Origin(server)+"/")
	}
	if address == "" {
		return "", nil
	}
	endpoint, err := server.Parse(address)
	isWeb := err == nil && (endpoint.Scheme == "https" || endpoint.Scheme == "http")
	if !isWeb || !mayBePlain && !Confidential(endpoint) {
		name := strings.TrimSuffix(string(setting), "-url")
		return "", fmt.Errorf("the %s URL is not an https address; the operator can set %s", name, p.Variable(setting))
	}
	return endpoint.String(), nil
}

func isPlain(address string, server *url.URL) bool {
	endpoint, err := server.Parse(address)
	return err == nil && endpoint.Scheme == "http"
}

// Origin returns the scheme, host and port of u, spelled in one way.
func Origin(u *url.URL) string {
	defaultPort := ":443"
	if u.Scheme == "http" {
		defaultPort = ":80"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}
