package sigv4

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// signed returns a request that is signed with the example keys of AWS's documentation. It is not sent.
func signed(t *testing.T, service, method, target, body string, header http.Header) *http.Request {
	t.Helper()
	const bucket = "https://examplebucket.s3.amazonaws.com"
	request, err := http.NewRequestWithContext(t.Context(), method, bucket+target, strings.NewReader(body))
	h.Must(t, err)
	request.Header = header
	request.ContentLength = 0 // the examples do not sign it
	h.Must(t, Sign(request, runtimeapi.AWSSigning{
		AccessKeyID:     "AKIAIOSFODNN7EXAMPLE",
		SecretAccessKey: "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
		Service:         service,
		Region:          "us-east-1",
	}))
	return request
}

func TestTheExamplesInS3sDocumentation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2013, time.May, 24, 0, 0, 0, 0, time.UTC)))
		for _, c := range []struct {
			method, target, body string
			header               http.Header
			want                 string
		}{
			{"GET", "/test.txt", "", http.Header{"Range": {"bytes=0-9"}}, "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41"},
			{"GET", "/?lifecycle", "", http.Header{}, "fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543"},
			{"GET", "/?prefix=J&max-keys=2", "", http.Header{}, "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7"},
			{
				"PUT", "/test$file.text", "Welcome to Amazon S3.",
				http.Header{"Date": {"Fri, 24 May 2013 00:00:00 GMT"}, "X-Amz-Storage-Class": {"REDUCED_REDUNDANCY"}},
				"98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd",
			},
		} {
			h.Contains(t, signed(t, "s3", c.method, c.target, c.body, c.header).Header.Get("Authorization"), "Signature="+c.want)
		}
	})
}

func TestTheURLThatIsSent(t *testing.T) {
	for _, c := range []struct{ service, target, want string }{
		{"s3", "/b/a%20b/c:d+e/%c3%a9", "/b/a%20b/c%3Ad%2Be/%C3%A9"},
		{"s3", "/b%2Fkey", "/b%2Fkey"},
		{"s3", "/b//key/", "/b//key/"},
		{"execute-api", "/a:b/c%2Fd", "/a:b/c%2Fd"},
		{"execute-api", "/?b=1;2&a=x%20y&a=%2B", "/?a=%2B&a=x%20y&b=1%3B2"},
	} {
		if got := signed(t, c.service, "GET", c.target, "", http.Header{}).URL.RequestURI(); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.service, c.target, got, c.want)
		}
	}
}

func TestAPresignedURLGetsNoSecondSignature(t *testing.T) {
	if header := signed(t, "s3", "GET", "/key?X-Amz-Signature=1", "", http.Header{}).Header; len(header) > 0 {
		t.Errorf("it got %v", header)
	}
}
