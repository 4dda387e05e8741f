//go:build e2e

package host

import (
	"encoding/json"
	"strings"
)

// content is a list of blocks in either host's protocol. Both also write one block of text as a string.
type content []block

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	// ImageURL is a data URL from Codex.
	ImageURL string `json:"image_url"`

	// The rest comes from Claude Code.
	Source struct {
		Data string `json:"data"`
	} `json:"source"`
	ToolUseID string  `json:"tool_use_id"`
	Content   content `json:"content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) result() Result {
	var result Result
	var texts []string
	for _, b := range c {
		switch b.Type {
		case "image":
			result.Images = append(result.Images, b.Source.Data)
		case "input_image":
			_, data, _ := strings.Cut(b.ImageURL, ";base64,")
			result.Images = append(result.Images, data)
		default:
			texts = append(texts, b.Text)
		}
	}
	result.Text = strings.Join(texts, "\n")
	return result
}
