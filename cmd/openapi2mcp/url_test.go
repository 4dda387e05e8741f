package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestDocumentBehindCredentials(t *testing.T) {
	origin := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "secret" || len(r.TLS.PeerCertificates) == 0 {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, before)
	}))
	origin.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	origin.Config.ErrorLog = log.New(io.Discard, "", 0)
	origin.StartTLS()
	defer origin.Close()
	key, err := x509.MarshalPKCS8PrivateKey(origin.TLS.Certificates[0].PrivateKey)
	h.Must(t, err)
	workspace(t, map[string]string{
		"cert.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: origin.Certificate().Raw})),
		"key.pem":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	})

	wantSaid(t, command(t, 1, "inspect "+origin.URL), "--ca-file")
	wantSaid(t, command(t, 1, "inspect --ca-file cert.pem "+origin.URL), "401", "--header")
	flags := " --ca-file cert.pem --client-cert cert.pem --client-key key.pem --header X-Key:secret " + origin.URL
	wantSaid(t, command(t, 0, "inspect"+flags), "shop_list_orders")
	wantSaid(t, command(t, 0, "generate --out o"+flags), "4 tools")
	// Only a server that has read the document knows its toolsets.
	wantSaid(t, command(t, 1, "serve --toolsets order"+flags), "orders")
}
