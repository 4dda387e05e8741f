//go:build e2e

// Package kube runs a real Kubernetes API server for a test, and reads and writes it without the product.
// The cluster has no node, so pods are stored but never run.
package kube

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// Cluster is a kube-apiserver and its etcd, both on loopback. Tests share one by each making a Namespace.
type Cluster struct {
	URL string
	// Token is an administrator's bearer token.
	Token string
	// CAFile has the certificate that signed the server's.
	CAFile string

	client *http.Client
}

// Start starts an empty cluster, which ends with the test.
func Start(t *testing.T) *Cluster {
	t.Helper()
	folder := t.TempDir()
	address := process.FreeAddress(t)
	c := &Cluster{URL: "https://" + address, Token: rand.Text(), CAFile: filepath.Join(folder, "apiserver.crt")}
	tokens := write(t, filepath.Join(folder, "tokens.csv"), []byte(c.Token+`,admin,1,"system:masters"`))
	key := write(t, filepath.Join(folder, "service-account.key"), newKey(t))

	process.New(t, "kube-apiserver",
		"--etcd-servers="+startEtcd(t),
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--secure-port="+process.Port(address), "--cert-dir="+folder,
		"--token-auth-file="+tokens, "--authorization-mode=RBAC",
		"--service-account-key-file="+key, "--service-account-signing-key-file="+key, "--service-account-issuer="+c.URL,
		"--service-cluster-ip-range=10.0.0.0/24", "--disable-admission-plugins=ServiceAccount",
	).Serve(t, address)

	// The server listens before it has written its certificate.
	process.Await(t, "Kubernetes to be ready", func() bool {
		c.client = clientThatTrusts(c.CAFile)
		status, _, err := c.send(t.Context(), http.MethodGet, "/readyz", nil)
		return err == nil && status == http.StatusOK
	})
	return c
}

func startEtcd(t *testing.T) (url string) {
	address := process.FreeAddress(t)
	peer := "http://" + process.FreeAddress(t)
	return process.New(t, "etcd", "--data-dir", t.TempDir(), "--unsafe-no-fsync",
		"--listen-client-urls", "http://"+address, "--advertise-client-urls", "http://"+address,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer,
	).Serve(t, address).URL()
}

// clientThatTrusts returns a client that trusts only the certificates that a file has so far.
func clientThatTrusts(path string) *http.Client {
	roots := x509.NewCertPool()
	if certificates, err := os.ReadFile(path); err == nil {
		roots.AppendCertsFromPEM(certificates)
	}
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func newKey(t *testing.T) []byte {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

func write(t *testing.T, path string, content []byte) string {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
