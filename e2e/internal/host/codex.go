//go:build e2e

package host

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// Codex is "codex exec" with full access, in which it answers a server's questions by itself.
// Its model is outside its catalogue, so its limit on results is the smallest that it has.
type Codex struct{}

// Name returns "codex".
func (Codex) Name() string { return "codex" }

func (Codex) prepare(home, modelURL string, setup Setup) (process.Command, error) {
	const provider = `model = "scripted"
model_provider = "loopback"
approval_policy = "never"
sandbox_mode = "danger-full-access"

[model_providers.loopback]
name = "loopback"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MODEL_KEY"

`
	script := process.Command{
		Path: "node_modules/@openai/codex/bin/codex.js",
		Args: []string{"exec", "--strict-config", "--skip-git-repo-check", "Use the tools."},
		Env:  []string{"MODEL_KEY=made-up"},
	}
	folder := filepath.Join(home, ".codex")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return script, err
	}
	settings := fmt.Sprintf(provider, modelURL) + setup.Settings
	return script, os.WriteFile(filepath.Join(folder, "config.toml"), []byte(settings), 0o600)
}

func (Codex) read(request []byte, server string) (turn, error) {
	var body struct {
		Tools []struct {
			Name  string `json:"name"`
			Tools []struct {
				Name       string          `json:"name"`
				Parameters json.RawMessage `json:"parameters"`
			} `json:"tools"`
		} `json:"tools"`
		Input []struct {
			Type   string  `json:"type"`
			CallID string  `json:"call_id"`
			Output content `json:"output"`
		} `json:"input"`
	}
	err := json.Unmarshal(request, &body)
	asked := turn{tools: map[string]Tool{}, results: map[string]Result{}}
	for _, namespace := range body.Tools {
		if namespace.Name != "mcp__"+server {
			continue
		}
		for _, tool := range namespace.Tools {
			asked.tools[tool.Name] = Tool{InputSchema: tool.Parameters}
		}
	}
	for _, item := range body.Input {
		if item.Type == "function_call_output" {
			asked.results[item.CallID] = item.Output.result()
		}
	}
	return asked, err
}

func (Codex) callEvents(id, server, tool, arguments string) []event {
	return responseWith(event{"type": "function_call", "call_id": id, "namespace": "mcp__" + server, "name": tool, "arguments": arguments})
}

func (Codex) endEvents() []event {
	return responseWith(event{"type": "message", "role": "assistant", "content": []event{{"type": "output_text", "text": "Done."}}})
}

func responseWith(item event) []event {
	return []event{
		{"type": "response.created", "response": event{"id": "response"}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": event{"id": "response"}},
	}
}
