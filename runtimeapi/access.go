package runtimeapi

import "time"

// Access says who may call the server over HTTP. The zero value admits only this machine.
type Access struct {
	// Token is a secret of at least 8 characters that callers present as a bearer token.
	Token string
	// Issuer is the https URL of an OpenID Connect provider whose access tokens are accepted. It needs PublicURL.
	Issuer string
	// PublicURL is the endpoint's URL as clients see it, such as https://mcp.example.com/mcp. It is the audience of Issuer's tokens.
	PublicURL string
	// Scope is what a token from Issuer needs for every tool. Several are separated by spaces.
	Scope string
	// ReadScope, in place of Scope, is enough for reads.
	ReadScope string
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
