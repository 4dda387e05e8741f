package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

const document = "testdata/shop.yaml"

// A share of accepted requests means something only if wrong ones are refused.
func TestCheckerRefusesWrongRequests(t *testing.T) {
	registerDecoders()
	routes, err := loadRoutes(document)
	if err != nil {
		t.Fatal(err)
	}
	const target = "/base/shops/S1/orders"
	const lines = "lines[0][count]=2&note=marker"
	for _, test := range []struct{ name, target, body, want string }{
		{"right", target + "?created[gt]=5&has=a&has=b", lines + "&tags=a&tags=b", ""},
		{"another route", "/base/shops/S1", lines, "went to"},
		{"path pattern", "/base/shops/x/orders", lines, `"shop" in path`},
		{"bracketed query", target + "?created[gt]=soon", lines, `"created" in query`},
		{"union in the query", target + "?has=a&has=c", lines, `"has" in query`},
		{"unknown query key", target + "?other=1", lines, "does not describe"},
		{"nested type", target, "lines[0][count]=two", "must be an integer"},
		{"gap in a list", target, "lines[1][count]=2", "must be an array"},
		{"brackets not asked for", target, lines + "&tags[0]=a", "does not describe"},
		{"missing field", target, "note=marker", `"lines" is missing`},
		{"dropped value", target, "lines[0][count]=2", "did not arrive"},
	} {
		t.Run(test.name, func(t *testing.T) {
			request := httptest.NewRequest(http.MethodPost, test.target, strings.NewReader(test.body))
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			err := (&expectation{route: routes[0], markers: []string{"marker"}}).check(request)
			if test.want == "" {
				h.Must(t, err)
			} else {
				h.Contains(t, fmt.Sprint(err), test.want)
			}
		})
	}
}

func TestEveryPassIsAccepted(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, []string{document}, true); err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), "1 of 1") != len(passes()) {
		t.Error(out.String())
	}
}
