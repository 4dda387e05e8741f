package credential

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// The endings of the variables that hold AWS keys.
const (
	awsKeyID        = "aws_access_key_id"
	awsSecretKey    = "aws_secret_access_key"
	awsSessionToken = "aws_session_token"
)

// undeclaredAWS stands for the scheme with which an operator signs for a document that has none. No scheme has this name.
const undeclaredAWS = "(aws)"

// AWS says how requests are signed for AWS. The public type of the same name explains its other fields.
type AWS struct {
	Service string
	Region  string
	// BaseURL is the one that the operator has chosen, if any.
	BaseURL string
	Sign    func(*http.Request, AWSSigning) error
}

// AWSSigning is what one request is signed with. It is converted to the public type of the same name.
type AWSSigning struct {
	AccessKeyID     string
	SecretAccessKey string
	SessionToken    string
	Service         string
	Region          string
}

// readAWSKeys returns the three variables in the form of one scheme's credential, or "" if none is set.
func readAWSKeys(c *catalog.Catalog, env *Environment) string {
	keyID := env.Secret(c.Variable(awsKeyID))
	secretKey := env.Secret(c.Variable(awsSecretKey))
	sessionToken := env.Secret(c.Variable(awsSessionToken))
	if keyID != "" && secretKey != "" {
		return keyID + ":" + secretKey + ":" + sessionToken
	}
	if cmp.Or(keyID, secretKey, sessionToken) != "" {
		env.fail("signing for AWS needs both %s and %s", c.Variable(awsKeyID), c.Variable(awsSecretKey))
	}
	return ""
}

func (s *Store) newAWSProver(scheme catalog.Scheme, value string) (*prover, error) {
	config := s.config.AWS
	keyID, rest, _ := strings.Cut(value, ":")
	secretKey, sessionToken, _ := strings.Cut(rest, ":")
	documented := endpointOf(s.config.Catalog.Server)
	chosen := endpointOf(config.BaseURL)
	signer := awsSigner{sign: config.Sign, signing: AWSSigning{
		AccessKeyID:     keyID,
		SecretAccessKey: secretKey,
		SessionToken:    sessionToken,
		// An API whose host is not AWS's own is behind API Gateway.
		Service: cmp.Or(config.Service, scheme.Service, documented.service, chosen.service, "execute-api"),
		Region:  cmp.Or(config.Region, chosen.region, documented.region),
	}}
	switch {
	case config.Sign == nil:
		return nil, errors.New("this server cannot sign for AWS; generate it --with aws, or in Go set AWS.Sign to sigv4.Sign")
	case keyID == "" || secretKey == "":
		return nil, errors.New("AWS keys are written ACCESS_KEY_ID:SECRET_ACCESS_KEY, and then :SESSION_TOKEN if there is one")
	case scheme.Name == undeclaredAWS && config.Service == "":
		return nil, errors.New("the document does not ask for AWS signatures; turn them on with --aws-service, such as execute-api")
	case signer.signing.Region == "":
		return nil, errors.New("the API's host names no AWS region; set --aws-region")
	}
	// The key's ID is no secret, and replies from IAM need it.
	return &prover{secrets: secret.New(secretKey, sessionToken), newAuthorizer: func() Authorizer { return signer }}, nil
}

// checkUndeclaredAWS refuses settings for a document with no AWS scheme that would leave a credential unused.
func (s *Store) checkUndeclaredAWS(env *Environment) {
	c := s.config.Catalog
	turnedOn := s.config.AWS.Service != "" && !c.SignsForAWS()
	switch {
	case !turnedOn:
	case env.Secret(c.Variable(awsKeyID)) == "":
		env.fail("--aws-service needs %s and %s", c.Variable(awsKeyID), c.Variable(awsSecretKey))
	case s.config.UserHeader != "" || s.exchange != nil:
		env.fail("--aws-service signs with the operator's keys, so it cannot go with --user-header or --exchange-url")
	case s.sendsInHeader("Authorization"):
		env.fail("--aws-service signs in the Authorization header, which another credential already uses")
	}
}

// awsSigner is the Authorizer that signs each request anew, as a signature holds its time and its URL.
type awsSigner struct {
	sign    func(*http.Request, AWSSigning) error
	signing AWSSigning
}

func (a awsSigner) Authorize(request *http.Request) error { return a.sign(request, a.signing) }

func (awsSigner) Refused(http.Header) bool { return false }

func (awsSigner) Secrets() secret.Set { return nil } // its prover has them

// endpointOf returns what the host of a URL says of AWS.
func endpointOf(address string) awsEndpoint {
	parsed, err := url.Parse(address)
	if err != nil {
		return awsEndpoint{}
	}
	return parseAWSHost(parsed.Hostname())
}
