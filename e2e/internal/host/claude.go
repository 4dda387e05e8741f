//go:build e2e

package host

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// ClaudeCode is "claude -p" with all of the server's tools allowed, in which it answers a server's questions by itself.
type ClaudeCode struct{}

// Name returns "claude-code".
func (ClaudeCode) Name() string { return "claude-code" }

func (ClaudeCode) prepare(home, modelURL string, setup Setup) (process.Command, error) {
	file := filepath.Join(home, ".mcp.json")
	script := process.Command{
		// This is the package's own launcher for when its install script has not run.
		Path: "node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs",
		Args: []string{"-p", "Use the tools.", "--strict-mcp-config", "--mcp-config", file, "--allowedTools", "mcp__" + setup.Server},
		Env: []string{
			"ANTHROPIC_BASE_URL=" + modelURL,
			"ANTHROPIC_API_KEY=made-up",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"ENABLE_TOOL_SEARCH=false", // the model gets each tool's definition without asking for it
		},
	}
	return script, os.WriteFile(file, []byte(setup.Settings), 0o600)
}

func (ClaudeCode) read(request []byte, server string) (turn, error) {
	var body struct {
		Tools []struct {
			Name        string          `json:"name"`
			InputSchema json.RawMessage `json:"input_schema"`
		} `json:"tools"`
		Messages []struct {
			Content content `json:"content"`
		} `json:"messages"`
	}
	err := json.Unmarshal(request, &body)
	asked := turn{tools: map[string]Tool{}, results: map[string]Result{}}
	for _, tool := range body.Tools {
		if name, isOfServer := strings.CutPrefix(tool.Name, "mcp__"+server+"__"); isOfServer {
			asked.tools[name] = Tool{InputSchema: tool.InputSchema}
		}
	}
	for _, message := range body.Messages {
		for _, b := range message.Content {
			if b.Type == "tool_result" {
				asked.results[b.ToolUseID] = b.Content.result()
			}
		}
	}
	return asked, err
}

func (ClaudeCode) callEvents(id, server, tool, arguments string) []event {
	start := event{"type": "tool_use", "id": id, "name": "mcp__" + server + "__" + tool, "input": event{}}
	return messageWith(id, start, event{"type": "input_json_delta", "partial_json": arguments}, "tool_use")
}

func (ClaudeCode) endEvents() []event {
	return messageWith("end", event{"type": "text", "text": ""}, event{"type": "text_delta", "text": "Done."}, "end_turn")
}

func messageWith(id string, start, delta event, stopReason string) []event {
	usage := event{"input_tokens": 1, "output_tokens": 1}
	message := event{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []event{}, "usage": usage}
	return []event{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": start},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": event{"stop_reason": stopReason}, "usage": usage},
		{"type": "message_stop"},
	}
}
