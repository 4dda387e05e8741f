package cli

import (
	"net/http"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// Connection returns what --header, --ca-file, --client-cert and --client-key say on the parsed command line, for a request
// that is made before there is a server, such as one for its document. Variables are not read, as their names come from that document.
func (s *Settings) Connection() (http.Header, *http.Transport, error) {
	header, err := withHeaders(s.options.Headers, s.headers)
	if err != nil {
		return nil, nil, usageError{err}
	}
	transport, err := send.NewTransport(send.TLS(s.options.TLS))
	return header, transport, err
}
