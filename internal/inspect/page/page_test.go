package page_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/net/html"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect/page"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

func write(t *testing.T, options parse.Options, document string) string {
	t.Helper()
	parsed := h.Parse(t, document)
	report, err := inspect.New(parsed)
	h.Must(t, err)
	var out strings.Builder
	h.Must(t, page.Write(&out, page.Input{Options: options, Parsed: parsed, Report: report}))
	return out.String()
}

// inline returns the text of each style and script element, as a browser finds them.
func inline(t *testing.T, content string) (texts []string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(content))
	h.Must(t, err)
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "style") {
			texts = append(texts, node.FirstChild.Data)
		}
	}
	if len(texts) != 3 {
		t.Fatalf("%d elements, in place of the styles, the data and the script", len(texts))
	}
	return texts
}

func TestTextStaysInTheData(t *testing.T) {
	const text = "</script><!--<script>{{script}}<img src=x>"
	texts := inline(t, write(t, parse.Options{}, h.Operation("GET /a", "description: '"+text+"'")))
	var data struct {
		Tools []struct{ Operation struct{ Description string } }
	}
	h.Must(t, json.Unmarshal([]byte(texts[1]), &data))
	if got := data.Tools[0].Operation.Description; got != text {
		t.Errorf("the description is %q", got)
	}
}

func TestThePolicyAllowsOnlyThePagesOwnCode(t *testing.T) {
	content := write(t, parse.Options{}, h.Operation("GET /a", ""))
	digest := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	texts := inline(t, content)
	h.Contains(t, content, "default-src 'none'", "style-src "+digest(texts[0])+";", "script-src "+digest(texts[2])+`"`, "!unsafe-")
}

func TestTheCommandAddsToEarlierOverlays(t *testing.T) {
	options := parse.Options{Spec: "-", Prefix: "t", Include: []string{"/a/**"}, Overlays: []string{"mine/t-tools.yaml"}}
	h.Contains(t, write(t, options, h.Operation("GET /a", "")),
		"openapi2mcp generate - --prefix t --include '/a/**' --overlay mine/t-tools.yaml --overlay t-tools-2.yaml --out ./server")
}

func TestAFixedValueIsLeftOut(t *testing.T) {
	document := h.Operation("GET /a", "parameters: [{name: tenant, in: query}], x-mcp: {fixed: {tenant: s3cret}}")
	h.Contains(t, write(t, parse.Options{}, document), `"name":"tenant","in":"query","use":"fixed"`, "!s3cret")
}
