package harness

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"
)

// TLSServer is a loopback server whose certificate no system trusts.
type TLSServer struct {
	URL string
	// Files has that certificate as cert.pem, and its key as key.pem. They also serve as an authority and as a client's.
	Files map[string]string
}

// NewTLSServer starts a server that asks clients for a certificate as clientAuth says.
func NewTLSServer(t testing.TB, handler http.HandlerFunc, clientAuth tls.ClientAuthType) TLSServer {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{ClientAuth: clientAuth}
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // tests fail handshakes on purpose
	server.StartTLS()
	t.Cleanup(server.Close)
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	Must(t, err)
	return TLSServer{URL: server.URL, Files: map[string]string{
		"cert.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		"key.pem":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}}
}
