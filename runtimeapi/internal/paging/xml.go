package paging

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// addXML takes the cursors and the flag from near the top of an XML reply. Its lists are not counted.
func (s *signs) addXML(document string) {
	const deepest = 3 // a response, its result, and that one's members
	wanted := append(tokenNames(), "marker", "istruncated")
	decoder := xml.NewDecoder(strings.NewReader(document))
	depth := 0
	for {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		switch element := token.(type) {
		case xml.EndElement:
			depth--
		case xml.StartElement:
			name := wording.Letters(element.Name.Local)
			if depth >= deepest || !slices.Contains(wanted, name) {
				depth++
				continue
			}
			var text string
			if decoder.DecodeElement(&text, &element) == nil {
				s.set(name, textValue(strings.TrimSpace(text)))
			}
		}
	}
}
