package send

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"
)

// TLS names the PEM files for connections to the API.
// It is converted from the public type of the same name, which explains each field.
type TLS struct {
	CAFile   string
	CertFile string
	KeyFile  string
}

// NewTransport returns a transport that honours the standard proxy variables.
func NewTransport(files TLS) (*http.Transport, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if files.CAFile != "" {
		authorities, err := os.ReadFile(files.CAFile)
		if err == nil {
			config.RootCAs, err = x509.SystemCertPool()
		}
		if err != nil {
			return nil, fmt.Errorf("--ca-file: %w", err)
		}
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("--ca-file: %s holds no PEM certificate", files.CAFile)
		}
	}
	if files.CertFile != "" || files.KeyFile != "" {
		if files.KeyFile == "" {
			files.KeyFile = files.CertFile
		}
		certificate, err := tls.LoadX509KeyPair(files.CertFile, files.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("--client-cert and --client-key: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSClientConfig:        config,
		TLSHandshakeTimeout:    10 * time.Second,
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    256,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}, nil
}

// Direct returns the transport to the API that sends by one from NewTransport.
func Direct(transport *http.Transport) http.RoundTripper { return resendGuard{transport} }

// Through returns a transport that sends by client, with its cookies and its timeout, but follows no redirect.
func Through(client *http.Client) http.RoundTripper {
	direct := *client
	direct.CheckRedirect = NoRedirect
	direct.Transport = resendGuard{client.Transport}
	if client.Transport == nil {
		direct.Transport = resendGuard{http.DefaultTransport}
	}
	return clientTransport{&direct}
}

// NoRedirect is the CheckRedirect of a client that follows none.
func NoRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

type clientTransport struct{ client *http.Client }

func (t clientTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	return t.client.Do(request)
}
