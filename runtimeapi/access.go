package runtimeapi

import (
	"net/http"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// Access says who may call the server over HTTP. The zero value admits only this machine.
type Access struct {
	// Token is a secret of at least 8 characters that callers present as a bearer token.
	Token string
	// Issuer is the https URL of the authorization server whose JWT access tokens are accepted. It needs PublicURL.
	// It must publish OpenID Connect or RFC 8414 metadata.
	Issuer string
	// PublicURL is the endpoint's URL as clients see it, such as https://mcp.example.com/mcp. It is the audience of Issuer's tokens.
	PublicURL string
	// Audiences are accepted besides PublicURL. For Microsoft Entra, give the application's client ID. They need Scope.
	Audiences []string
	// Scope is what a token from Issuer needs for every tool. Several are separated by spaces.
	// One that is a URI, such as api://notes/write, is also found in a token that has only its last part.
	Scope string
	// ReadScope, in place of Scope, is enough for reads. A write is then answered with 403 and a challenge for Scope.
	ReadScope string
	// Role and ReadRole stand for Scope and ReadScope in the token of an application, which has roles and no scopes.
	// By default they have the names of those scopes.
	Role, ReadRole string
	// NoAuth admits callers from other machines with no authentication, for when something in front does that.
	NoAuth bool
	// Hosts are the names that a request's Host header may hold, besides this machine's own and PublicURL's.
	Hosts []string
	// Origins, such as https://app.example.com, are the other web origins whose pages may call.
	Origins []string
}

// Listening says where and how Server.ListenAndServe listens.
type Listening struct {
	// Address is a host and a port, such as 0.0.0.0:8080. A port alone, as in 8080 or :8080, is on loopback.
	Address string
	// CertFile and KeyFile are the PEM files with which to serve HTTPS. Without them the server speaks plain HTTP.
	CertFile, KeyFile string
	// DrainDelay is how long a stopping server goes on serving while it reports not ready.
	DrainDelay time.Duration
}

// Exchange configures RFC 8693 token exchange.
type Exchange struct {
	// URL is the token endpoint. If it is empty, no token is exchanged.
	URL string
	// Audience names the API to the token endpoint, if that needs it.
	Audience string
	// Scopes are asked for with each token.
	Scopes []string
}

// TLS names the PEM files for connections to the API.
type TLS struct {
	// CAFile holds authorities that are trusted besides the system's.
	CAFile string
	// CertFile holds a client certificate.
	CertFile string
	// KeyFile holds that certificate's key, if CertFile does not.
	KeyFile string
}

// AWS configures AWS Signature Version 4. The keys come from the server's own variables, such as
// PETS_MCP_AWS_ACCESS_KEY_ID, PETS_MCP_AWS_SECRET_ACCESS_KEY and PETS_MCP_AWS_SESSION_TOKEN.
type AWS struct {
	// Service is the name that requests are signed for, such as s3 or execute-api. By default the document or the
	// API's host gives it. Setting it turns signing on for a document that does not ask for it.
	Service string
	// Region is the one that requests are signed for, such as eu-west-1. By default the API's host gives it.
	// It does not change where requests go.
	Region string
	// Sign adds a signature to a request. Set it to sigv4.Sign. A generated server that has the part aws sets it for you.
	Sign func(*http.Request, AWSSigning) error
}

// AWSSigning is what one request is signed with, and for.
type AWSSigning struct {
	AccessKeyID     string
	SecretAccessKey string
	// SessionToken is empty unless the keys are temporary.
	SessionToken string
	Service      string
	Region       string
}

func (a AWS) config(baseURL string) credential.AWS {
	config := credential.AWS{Service: a.Service, Region: a.Region, BaseURL: baseURL}
	if a.Sign != nil {
		config.Sign = func(request *http.Request, signing credential.AWSSigning) error {
			return a.Sign(request, AWSSigning(signing))
		}
	}
	return config
}
