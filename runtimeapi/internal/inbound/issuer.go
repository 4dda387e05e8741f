package inbound

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// issuerMetadata is what a verifier needs of an issuer's metadata.
type issuerMetadata struct {
	Issuer  string `json:"issuer"`
	KeysURL string `json:"jwks_uri"`
}

// discover fetches and checks the metadata of the issuer at a URL.
func discover(ctx context.Context, issuer string, client *http.Client) (issuerMetadata, error) {
	if !isConfidentialURL(issuer) {
		return issuerMetadata{}, errors.New("--oidc-issuer must be an https URL")
	}
	metadata, err := fetchMetadata(ctx, issuer, client)
	switch {
	case err != nil:
		return metadata, fmt.Errorf("--oidc-issuer: %w", err)
	case metadata.KeysURL == "":
		return metadata, errors.New("--oidc-issuer: its metadata has no jwks_uri, so its tokens cannot be checked")
	case !isConfidentialURL(metadata.KeysURL):
		return metadata, fmt.Errorf("--oidc-issuer: its jwks_uri must be an https URL, not %q", metadata.KeysURL)
	}
	return metadata, nil
}

// fetchMetadata looks where OpenID Connect says first. The SDK looks there last, and stops at the first answer
// that it cannot read, such as the web page that some providers serve at every unknown path.
func fetchMetadata(ctx context.Context, issuer string, client *http.Client) (issuerMetadata, error) {
	provider, openIDErr := oidc.NewProvider(oidc.ClientContext(ctx, client), issuer)
	if openIDErr == nil {
		var metadata issuerMetadata
		err := provider.Claims(&metadata)
		return metadata, err
	}
	metadata, err := auth.GetAuthServerMetadata(ctx, issuer, client)
	if metadata == nil {
		if err == nil {
			err = errors.New("not found")
		}
		return issuerMetadata{}, fmt.Errorf("no OpenID Connect metadata (%.300w), and no RFC 8414 metadata (%.300w)", openIDErr, err)
	}
	return issuerMetadata{Issuer: metadata.Issuer, KeysURL: metadata.JWKSURI}, nil
}

func isConfidentialURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && credential.Confidential(parsed)
}

// signatureCheck checks one token. It keeps a failure to fetch the keys, which oidc.IDTokenVerifier passes on only as text.
type signatureCheck struct {
	keys     *oidc.RemoteKeySet
	fetchErr error
}

func (c *signatureCheck) VerifySignature(ctx context.Context, token string) ([]byte, error) {
	payload, err := c.keys.VerifySignature(ctx, token)
	c.fetchErr = errors.Unwrap(err) // no other error of a RemoteKeySet has a cause
	return payload, err
}
