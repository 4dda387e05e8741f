package main

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestDocumentBehindCredentials(t *testing.T) {
	origin := h.NewTLSServer(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "secret" || len(r.TLS.PeerCertificates) == 0 {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, before)
	}, tls.RequestClientCert)
	workspace(t, origin.Files)

	h.Contains(t, command(t, 1, "inspect "+origin.URL), "--ca-file")
	h.Contains(t, command(t, 1, "inspect --ca-file cert.pem "+origin.URL), "401", "--header")
	flags := " --ca-file cert.pem --client-cert cert.pem --client-key key.pem --header X-Key:secret " + origin.URL
	h.Contains(t, command(t, 0, "inspect"+flags), "shop_list_orders")
	h.Contains(t, command(t, 0, "generate --out o"+flags), "4 tools")
	// Only a server that has read the document knows its toolsets.
	h.Contains(t, command(t, 1, "serve --toolsets order"+flags), "orders")
}

func TestServeKeepsTheAPIsHeaderFromAnotherPartysHost(t *testing.T) {
	for name, c := range map[string]struct{ server, flags, want string }{
		"another party's": {"http://127.0.0.1:9", "", ""},
		"by --base-url":   {"/v1", "--base-url http://127.0.0.1:9", ""},
		"the API's own":   {"/v1", "", "secret"},
	} {
		t.Run(name, func(t *testing.T) {
			document := h.Operation("GET /x", "") + "servers: [{url: '" + c.server + "'}]"
			host := h.NewAPI(t, h.Reply("application/yaml", document))
			h.Contains(t, command(t, 1, "serve --toolsets none --header X-Key:secret "+host.URL+" "+c.flags), "the toolsets are")
			if got := host.Last(t).Header.Get("X-Key"); got != c.want {
				t.Errorf("the document's host got %q, want %q", got, c.want)
			}
		})
	}
}
