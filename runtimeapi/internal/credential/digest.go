package credential

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/icholy/digest"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// mostChallenges is how many Digest challenges one call answers: the first, and one after a nonce has gone stale.
const mostChallenges = 2

func newDigestProver(value string) *prover {
	user, password, _ := strings.Cut(value, ":")
	return &prover{
		secrets:       secret.New(value, password),
		newAuthorizer: func() Authorizer { return &digestAuthorizer{user: user, password: password} },
	}
}

// digestAuthorizer signs one call in by HTTP Digest (RFC 7616).
//
// Each call asks for a challenge of its own. With one that calls shared, their counts would arrive out of order,
// and a write could not tell a forgotten nonce from a refusal after which it must not be sent again.
type digestAuthorizer struct {
	user, password string

	challenge  *digest.Challenge // nil until the API has sent one
	uses       int               // of that challenge
	challenges int
}

func (d *digestAuthorizer) Authorize(request *http.Request) error {
	if d.challenge == nil {
		request.Header.Del("Authorization")
		return nil
	}
	d.uses++
	proof, err := digest.Digest(d.challenge, digest.Options{
		Method:   request.Method,
		URI:      request.URL.RequestURI(),
		GetBody:  request.GetBody,
		Count:    d.uses,
		Username: d.user,
		Password: d.password,
	})
	if err != nil {
		return fmt.Errorf("answering the API's challenge: %w", err)
	}
	request.Header.Set("Authorization", proof.String())
	return nil
}

func (*digestAuthorizer) Refused(http.Header) bool { return false }

func (*digestAuthorizer) Secrets() secret.Set { return nil } // its prover has them

func (d *digestAuthorizer) answers(header http.Header) (bool, error) {
	challenge, err := digest.FindChallenge(header)
	isOffered := err == nil
	isFirst := d.challenge == nil
	switch {
	case !isOffered && isFirst:
		return false, errors.New("the API answered 401 with no Digest challenge that this server can answer " +
			"(MD5, SHA-256 or SHA-512-256, without -sess), so the call had no effect. Tell the user")
	case !isOffered, d.challenges == mostChallenges, !isFirst && !challenge.Stale:
		return false, nil
	}
	d.challenge = challenge
	d.uses = 0
	d.challenges++
	return true, nil
}

// AnswersChallenge is given the header of a 401. It reports whether that was a step of a handshake, which the
// Authorizer will now answer. The API turned the request away for lack of that answer, so even a write may go again.
func AnswersChallenge(authorizer Authorizer, header http.Header) (bool, error) {
	switch a := authorizer.(type) {
	case *digestAuthorizer:
		return a.answers(header)
	case sequence:
		for _, part := range a {
			if answers, err := AnswersChallenge(part, header); answers || err != nil {
				return answers, err
			}
		}
	}
	return false, nil
}
