package inbound

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/tidwall/gjson"
	"golang.org/x/time/rate"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// verifier checks JWT access tokens.
type verifier struct {
	access      Access
	issuer      string // as its tokens spell it
	keys        *oidc.RemoteKeySet
	config      *oidc.Config
	metadataURL string
	logger      *slog.Logger
	logsOutage  rate.Sometimes
}

func newVerifier(ctx context.Context, access Access, public *url.URL, transport http.RoundTripper, logger *slog.Logger) (*verifier, error) {
	client := &http.Client{Transport: transport, Timeout: 10 * time.Second}
	metadata, err := discover(ctx, access.Issuer, client)
	if err != nil {
		return nil, err
	}
	return &verifier{
		access: access,
		issuer: metadata.Issuer,
		keys:   oidc.NewRemoteKeySet(oidc.ClientContext(ctx, client), metadata.KeysURL),
		config: &oidc.Config{
			SkipClientIDCheck: true, // verify checks the audience
			// Metadata lists only the algorithms of ID tokens. Any is safe that needs the issuer's private key.
			SupportedSigningAlgs: []string{
				oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
			},
		},
		metadataURL: public.Scheme + "://" + public.Host + MetadataPath + strings.TrimSuffix(public.EscapedPath(), "/"),
		logger:      logger,
		logsOutage:  rate.Sometimes{Interval: 10 * time.Second},
	}, nil
}

func (v *verifier) verify(ctx context.Context, caller Caller, raw string) (Caller, *refusal) {
	signature := &signatureCheck{keys: v.keys}
	token, err := oidc.NewVerifier(v.issuer, signature, v.config).Verify(ctx, raw)
	if signature.fetchErr != nil {
		return caller, v.keysUnavailable(ctx, signature.fetchErr)
	}
	if expired := new(oidc.TokenExpiredError); errors.As(err, &expired) {
		return caller, invalidToken("the token has expired")
	}
	var payload json.RawMessage
	if err != nil || token.Claims(&payload) != nil {
		return caller, invalidToken("the token is not signed by this server's issuer")
	}
	if !slices.ContainsFunc(token.Audience, v.isThisServer) {
		return caller, invalidToken("the token's audience is not this server")
	}
	claims := gjson.ParseBytes(payload)
	caller.Subject = cmp.Or(token.Subject, claims.Get("client_id").Str)
	if caller.Subject == "" {
		return caller, invalidToken("the token has no subject")
	}

	mayWrite, mayRead := v.access.permissions(claims)
	if !mayWrite && !mayRead {
		return caller, v.access.insufficientScope()
	}
	caller.ReadOnly = !mayWrite
	return caller, nil
}

func (v *verifier) isThisServer(audience string) bool {
	// Clients that normalize a URL add a slash to one with no path.
	isPublicURL := strings.TrimSuffix(audience, "/") == strings.TrimSuffix(v.access.PublicURL, "/")
	return isPublicURL || slices.Contains(v.access.Audiences, audience)
}

func (v *verifier) keysUnavailable(ctx context.Context, cause error) *refusal {
	if callerWaits := ctx.Err() == nil; callerWaits {
		v.logsOutage.Do(func() {
			v.logger.Error("the issuer's keys cannot be fetched", "issuer", v.issuer, "cause", wording.Clip(cause.Error(), 300))
		})
	}
	return &refusal{status: http.StatusServiceUnavailable, reason: "this server cannot fetch its issuer's keys. Try again shortly"}
}
