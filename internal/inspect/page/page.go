// Package page writes the HTML page of inspect, on which a person chooses and edits tools and downloads an overlay.
//
// The page is one file. A document's text is in it only as JSON, which the scripts show as text.
// tools.js works out the tools and the overlay from the person's choices, and page.js shows them.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's files
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	styles string
	//go:embed tools.js
	toolsScript string
	//go:embed page.js
	pageScript string
)

// opening starts every page.
const opening = "<!doctype html>\n<!-- Written by openapi2mcp inspect --html, which may replace it. -->\n"

// Input is one run of inspect.
type Input struct {
	// Options are those that Parsed was made with. The page shows them in the command that uses its overlay.
	Options parse.Options
	Parsed  *parse.Result
	Report  *inspect.Report
}

// Write writes the page.
func Write(out io.Writer, input Input) error {
	// Marshal escapes each < and &, so that no text can end the element that holds the data.
	content, err := json.Marshal(newData(input))
	if err != nil {
		return err
	}
	// A browser reads CRLF as LF before it checks a digest, and a checkout may have either.
	style := strings.ReplaceAll(styles, "\r\n", "\n")
	script := strings.ReplaceAll(toolsScript+"\n"+pageScript, "\r\n", "\n")
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; " +
		"style-src " + digest(style) + "; script-src " + digest(script)

	// The markup has no slot for text, so nothing here needs the escaping of html/template.
	slots := strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{data}}", string(content), "{{script}}", script)
	_, err = slots.WriteString(out, opening+markup)
	return err
}

// IsPage reports whether Write wrote content.
func IsPage(content []byte) bool { return bytes.HasPrefix(content, []byte(opening)) }

// digest returns the source expression by which a Content-Security-Policy allows one inline element.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
