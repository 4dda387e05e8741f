package tracker

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/icholy/digest"
)

// The credentials that the API accepts. All are made up.
const (
	Token = "bench-token-4f9c2e7a1b8d6035"

	AWSKeyID     = "AKIDEXAMPLE"
	AWSSecretKey = "bench/secret+key/7d1e5b9a3c6f2048"
	AWSRegion    = "eu-west-1"

	DigestUser     = "bench"
	DigestPassword = "bench-password-93b7c1e5"
)

func withToken(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Token {
			http.Error(w, "the token is wrong", http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func withSignature(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		want, err := signAgain(r)
		if err != nil || r.Header.Get("Authorization") != want {
			http.Error(w, "the signature is wrong", http.StatusForbidden)
			return
		}
		next(w, r)
	}
}

// signAgain returns the Authorization header that is right for the request as it has arrived.
func signAgain(r *http.Request) (string, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return "", err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	signedAt, err := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
	if err != nil {
		return "", err
	}

	_, rest, _ := strings.Cut(r.Header.Get("Authorization"), "SignedHeaders=")
	signedHeaders, _, _ := strings.Cut(rest, ",")
	again := r.Clone(r.Context())
	again.Header = http.Header{}
	for name := range strings.SplitSeq(signedHeaders, ";") {
		for _, value := range r.Header.Values(name) {
			again.Header.Add(name, value)
		}
	}
	keys := aws.Credentials{AccessKeyID: AWSKeyID, SecretAccessKey: AWSSecretKey}
	hash := sha256.Sum256(body)
	err = v4.NewSigner().SignHTTP(r.Context(), keys, again, hex.EncodeToString(hash[:]), "execute-api", AWSRegion, signedAt)
	return again.Header.Get("Authorization"), err
}

func withDigest(next http.HandlerFunc) http.HandlerFunc {
	challenge := &digest.Challenge{Realm: "tracker", Nonce: "5e1c9a7f", Algorithm: "SHA-256", QOP: []string{"auth"}}
	return func(w http.ResponseWriter, r *http.Request) {
		if !answers(r, challenge) {
			_, _ = io.Copy(io.Discard, r.Body) // so that the connection stays open for the answer
			w.Header().Set("WWW-Authenticate", challenge.String())
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func answers(r *http.Request, challenge *digest.Challenge) bool {
	given, err := digest.ParseCredentials(r.Header.Get("Authorization"))
	if err != nil {
		return false
	}
	want, err := digest.Digest(challenge, digest.Options{
		Method:   r.Method,
		URI:      r.RequestURI,
		Count:    given.Nc,
		Cnonce:   given.Cnonce,
		Username: DigestUser,
		Password: DigestPassword,
	})
	return err == nil && given.Response == want.Response
}
