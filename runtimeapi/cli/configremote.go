package cli

import (
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// remoteServer is a server that is already running, and that a host reaches over HTTP.
type remoteServer struct {
	name    string
	url     string
	headers []neededHeader
	timeout time.Duration
}

// neededHeader is a header whose value comes from a variable.
type neededHeader struct {
	name     string
	isBearer bool // the variable holds only what follows "Bearer "
	variable neededVariable
}

func (r remoteServer) needed() []neededVariable {
	var variables []neededVariable
	for _, header := range r.headers {
		variables = append(variables, header.variable)
	}
	return variables
}

// remoteSettings returns the settings with which h reaches this server over HTTP, and advice for the person.
func (s *Settings) remoteSettings(c *catalog.Catalog, h host) (text string, advice []string, err error) {
	server := remoteServer{name: c.Prefix, timeout: s.options.Timeout}
	if server.url, err = s.endpointURL(); err != nil {
		return "", nil, err
	}
	if s.options.Access.Token != "" {
		token := neededVariable{name: c.Variable("inbound-token"), purpose: "The token that the server asks of its callers."}
		server.headers = append(server.headers, neededHeader{name: "Authorization", isBearer: true, variable: token})
	}
	if s.options.UserHeader != "" {
		// The name lacks the server's prefix, as a server refuses such a variable that it does not read.
		token := neededVariable{name: strings.ToUpper(c.Prefix) + "_API_TOKEN", purpose: "Your own token for the API."}
		server.headers = append(server.headers, neededHeader{name: s.options.UserHeader, variable: token})
	}
	if text, err = h.format.remote(server); err != nil {
		return "", nil, err
	}

	start := "Start the server yourself, with the same flags and variables."
	if s.exceedsLimitOf(h) {
		start += fmt.Sprintf(" Add --max-result %d, as this client may cut a longer result.", h.maxResult)
	}
	return text, []string{start, h.adviceOn(server.needed())}, nil
}

// endpointURL returns the URL at which a client reaches /mcp: --public-url, or else the address as seen from this machine.
func (s *Settings) endpointURL() (string, error) {
	if public := s.options.Access.PublicURL; strings.ContainsAny(public, "@?") {
		return "", Usagef("--public-url cannot have a password or a query")
	} else if public != "" {
		return public, nil
	}
	address := s.listening.Address
	if rawjson.IsDigits(address) {
		address = ":" + address
	}
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", Usagef("--http: %w", err)
	}
	if port == "0" || port == "" {
		return "", Usagef("--http needs a fixed port, or --public-url, for a client to find the server")
	}
	if name == "" || net.ParseIP(name).IsUnspecified() {
		name = "127.0.0.1"
	}
	scheme := "http"
	if s.listening.CertFile != "" {
		scheme = "https"
	}
	return scheme + "://" + net.JoinHostPort(name, port) + "/mcp", nil
}
