package send_test

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

func writePEM(t *testing.T, blocks ...*pem.Block) string {
	t.Helper()
	var content []byte
	for _, block := range blocks {
		content = append(content, pem.EncodeToMemory(block)...)
	}
	path := filepath.Join(t.TempDir(), "file.pem")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTLSFiles(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	certificate := &pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}
	key := &pem.Block{Type: "PRIVATE KEY", Bytes: private}

	for name, c := range map[string]struct {
		files        send.TLS
		certificates int
		fault        string
	}{
		"none":                   {},
		"two files":              {files: send.TLS{CertFile: writePEM(t, certificate), KeyFile: writePEM(t, key)}, certificates: 1},
		"both in one file":       {files: send.TLS{CertFile: writePEM(t, certificate, key)}, certificates: 1},
		"a certificate alone":    {files: send.TLS{CertFile: writePEM(t, certificate)}, fault: "--client-key"},
		"a key alone":            {files: send.TLS{KeyFile: writePEM(t, key)}, fault: "--client-cert"},
		"an authority":           {files: send.TLS{CAFile: writePEM(t, certificate)}},
		"a key as the authority": {files: send.TLS{CAFile: writePEM(t, key)}, fault: "no PEM certificate"},
	} {
		transport, err := send.NewTransport(c.files)
		if c.fault != "" {
			if err == nil || !strings.Contains(err.Error(), c.fault) {
				t.Errorf("%s: got %v, want %q", name, err, c.fault)
			}
		} else if err != nil || len(transport.TLSClientConfig.Certificates) != c.certificates {
			t.Errorf("%s: want %d certificates; %v", name, c.certificates, err)
		}
	}
}
