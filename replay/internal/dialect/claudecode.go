package dialect

import "github.com/toolreplay/toolreplay/replay/internal/event"

// ClaudeCode is Claude Code's stream-json: Claude's events in an envelope, and
// each finished block once more.
var ClaudeCode = &Dialect{
	// These rules are for messages that come only as finished blocks.
	Rules: event.Rules{Name: "anthropic", Title: "Claude Code", LimitSetting: "CLAUDE_CODE_MAX_OUTPUT_TOKENS", NeedsID: true, ValueInput: true},
	recognises: func(payload value, _ bool, _ Context) bool {
		kind := payload.Get("type")
		return kind.Is("stream_event") && isObject(payload.Get("event")) ||
			kind.Is("assistant") && payload.Get("message").Get("content").Exists()
	},
	translate: translateClaudeCode,
}

func translateClaudeCode(payload value, b *event.Batch) {
	switch inner := Unwrap(payload); {
	case inner == payload:
		message := payload.Get("message")
		b.Echo, b.Response, b.Model = true, message.Get("id").Str(), message.Get("model")
		addWholeBlocks(b, message, false)
		if isTrue(payload.Get("aborted")) {
			b.Add(event.Cancel)
		}
	case IsFailure(inner):
		Anthropic.TranslateFailure(inner, b)
	case recogniseClaude(inner, true, Context{}):
		Anthropic.Translate(inner, b)
	default:
		Anthropic.TranslateUnknown(inner, b)
	}
	b.Type, b.Stream = "", payload.Get("session_id").Str()+payload.Get("parent_tool_use_id").Str()
}

// Unwrap returns the provider's own event from a frame's payload.
func Unwrap(payload value) value {
	if payload.Get("type").Is("stream_event") {
		return payload.Get("event")
	}
	return payload
}

// isClaudeCodeAside reports the lines that are no part of a model's response.
func isClaudeCodeAside(payload value) bool {
	return payload.Get("type").Exists() && either(payload, "session_id", "sessionId").Exists() || payload.Get("type").Is("assistant")
}
