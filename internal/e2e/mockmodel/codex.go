package mockmodel

import (
	"fmt"
	"testing"
)

// CodexArgs returns the arguments that send codex to this model and nowhere else.
func (m *Model) CodexArgs() []string {
	return []string{
		"-c", `model_provider="mock"`,
		"-c", fmt.Sprintf(`model_providers.mock={name="mock",base_url="%s/v1",env_key="MOCK_KEY",wire_api="responses"}`, m.URL),
		"-c", "check_for_update_on_startup=false",
		"-c", "analytics.enabled=false",
		"-c", "feedback.enabled=false",
		"-c", "features.plugins=false",
	}
}

// CodexEnv returns the variables that give codex an empty home and a made-up key.
func CodexEnv(t testing.TB) []string {
	home := t.TempDir()
	return append(isolated(home), "CODEX_HOME="+home, "MOCK_KEY="+key, "CODEX_API_KEY=", "OPENAI_API_KEY=")
}

func openAIEvents(reply Reply) []object {
	return []object{
		{"type": "response.output_item.done", "item": openAIItem(reply)},
		{"type": "response.completed", "response": object{
			"id":    "resp_mock",
			"usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens},
		}},
	}
}

func openAIItem(reply Reply) object {
	if call := reply.Call; call != nil {
		return object{
			"type": "function_call", "call_id": "call_mock",
			"namespace": "mcp__" + call.Server, "name": call.Tool, "arguments": call.Arguments,
		}
	}
	return object{
		"type": "message", "id": "msg_mock", "role": "assistant",
		"content": []object{{"type": "output_text", "text": reply.Text}},
	}
}
