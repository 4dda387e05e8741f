package argument_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse"
)

func TestFileDeclaredAsAString(t *testing.T) {
	const document = `swagger: "2.0"
paths:
  /a: {post: {consumes: [multipart/form-data], parameters: [{in: formData, type: string, name: %s, description: %q}]}}`
	for _, c := range []struct {
		name, description string
		isFile            bool
	}{
		{"files", "The file, as multipart form file.", true},
		{"file", "A multipart upload, or the URL of one.", false},
		{"file", "The file to open.", false},
		{"note", "Sent as a multipart field.", false},
	} {
		source := strings.NewReader(fmt.Sprintf(document, c.name, c.description))
		result, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: source})
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Tools[0].Body.Part(c.name).File; got != c.isFile {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
