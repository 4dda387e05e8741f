package main

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

type userKey struct{}

func userOf(ctx context.Context) string {
	user, _ := ctx.Value(userKey{}).(string)
	return user
}

// ownerOf returns "ada" for a token such as "Bearer ada.first-token".
func ownerOf(token string) string {
	user, _, _ := strings.Cut(strings.TrimPrefix(token, "Bearer "), ".")
	return user
}

// withUser puts the owner of the token in a header into the request's context.
func withUser(header string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), userKey{}, ownerOf(r.Header.Get(header)))))
	})
}

func byAuthorization(next http.Handler) http.Handler { return withUser("Authorization", next) }

// byBadge reads a header that does not look like a credential, so that only Options.Identify can tell users apart.
func byBadge(next http.Handler) http.Handler { return withUser("X-Badge", next) }

func bySDK(next http.Handler) http.Handler {
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: ownerOf(token), Expiration: time.Now().Add(time.Hour)}, nil
	}
	return auth.RequireBearerToken(verify, nil)(byAuthorization(next))
}
