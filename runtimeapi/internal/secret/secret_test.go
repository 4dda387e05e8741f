package secret_test

import (
	"encoding/base64"
	"html"
	"net/url"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

func TestHide(t *testing.T) {
	const odd = `k3y/+ <"&'>é😀=z9`
	for name, c := range map[string]struct {
		secrets    []string
		text, want string
	}{
		"none":                {[]string{"password1"}, "password2", "password2"},
		"too short":           {[]string{"1234567"}, "1234567", "1234567"},
		"each time":           {[]string{"12345678"}, "a12345678b1234567812345678", "a*b**"},
		"in a query":          {[]string{odd}, url.QueryEscape(odd), "*"},
		"escaped twice":       {[]string{odd}, url.PathEscape(url.PathEscape(odd)), "*"},
		"in HTML":             {[]string{odd}, html.EscapeString(odd), "*"},
		"in XML":              {[]string{odd}, `k3y/+ &lt;&quot;&amp;&apos;&gt;&#xe9;😀=z9`, "*"},
		"in JSON":             {[]string{odd}, `k3y\/\u002B \u003c\"&'>\u00e9\ud83d\ude00=z9`, "*"},
		"in base64url":        {[]string{"ab?ab>ab?"}, base64.URLEncoding.EncodeToString([]byte("ab?ab>ab?")), "*"},
		"one starts another":  {[]string{"abcdefgh", "abcdefgh-ijkl"}, "(abcdefgh-ijkl)", "(*)"},
		"one within another":  {[]string{"cdefghij", "abcdefghijkl"}, "(abcdefghijkl)", "(*)"},
		"two that overlap":    {[]string{"abcdefgh", "efghijkl"}, "(abcdefghijkl)", "(*)"},
		"one within the mask": {[]string{"abcdefgh", "MASKED_SECRET"}, "abcdefgh", "*"},
	} {
		got, found := secret.New(c.secrets...).Hide(c.text)
		if want := strings.ReplaceAll(c.want, "*", secret.Mask); got != want || found != (want != c.text) {
			t.Errorf("%s: got %q, %t; want %q", name, got, found, want)
		}
	}
}

func TestHideWithinLongerBase64(t *testing.T) {
	for _, before := range []string{"", "u", "u:"} {
		text := base64.StdEncoding.EncodeToString([]byte(before + "open-sesame-1234!"))
		if got, found := secret.New("open-sesame-1234").Hide(text); !found || len(got) > len(secret.Mask)+8 {
			t.Errorf("after %q: got %q", before, got)
		}
	}
}

func TestTrimPartial(t *testing.T) {
	for text, want := range map[string]string{"x=open-sesam": "x=", "x=open": "x=", "x=ope": "x=ope", "open-x": "open-x"} {
		if got := secret.New("open-sesame").TrimPartial(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWithChangesNeitherSet(t *testing.T) {
	shared := secret.New("first-secret")
	second := shared.With(secret.New("second-secret"))
	shared.With(secret.New("third-secret"))
	if got, _ := second.With(nil).Hide("first-secret second-secret third-secret"); got != secret.Mask+" "+secret.Mask+" third-secret" {
		t.Errorf("got %q", got)
	}
}
