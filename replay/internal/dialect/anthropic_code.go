package dialect

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/watched"
)

// ClaudeCode is Claude Code's stream-json: Claude's events in an envelope, and
// each finished block once more.
//
//	{"type":"stream_event","event":{"type":"content_block_stop","index":0},"session_id":"s"}
//	{"type":"assistant","message":{"id":"msg_1","content":[…]},"session_id":"s"}
var ClaudeCode = &Dialect{
	// These rules are for messages that come only as finished blocks.
	Rules: event.Rules{
		Name: "anthropic", Title: "Claude Code", LimitSetting: "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
		NeedsID: true, ValueInput: true,
	},
	recognises: func(payload value, _ Context) bool {
		return isStreamEvent(payload) && payload.Get("event").IsObject() || isFinishedBlocks(payload)
	},
	translate: translateClaudeCode,
	words:     "stream_event",
	fields:    claudeFields,
	documents: documentFacts{
		isAgentLine: func(v value) bool {
			return v.Has("type") && (v.Has("session_id") || v.Has("sessionId")) || v.Get("type").Is("assistant")
		},
		restates: func(payload value) string {
			if !isFinishedBlocks(payload) {
				return ""
			}
			return payload.Get("message").Get("id").Str()
		},
	},
	envelope: func(payload jsonscan.Value) jsonscan.Value {
		if !isStreamEvent(watched.Watch(payload)) {
			return jsonscan.Value{}
		}
		return payload.Get("event")
	},
}

func isStreamEvent(payload value) bool { return payload.Get("type").Is("stream_event") }

func isFinishedBlocks(payload value) bool {
	return payload.Get("type").Is("assistant") && payload.Get("message").Has("content") &&
		!claudeCodeSessions.isLine(payload)
}

func translateClaudeCode(payload value, b *event.Batch) {
	if isStreamEvent(payload) {
		b.Rules = &Anthropic.Rules
		translateStreamEvent(payload.Get("event"), b)
		b.Type = "" // it came in no SSE frame of its own
	} else {
		message := payload.Get("message")
		b.Finished, b.Response, b.Model = true, message.Get("id").Str(), message.Get("model").Carry()
		addClaudeBlocks(b, message, latest)
		if payload.Get("aborted").IsTrue() {
			b.Add(event.Cancel)
		}
	}
	b.Agent = payload.Get("session_id").Str() + payload.Get("parent_tool_use_id").Str()
}

func translateStreamEvent(inner value, b *event.Batch) {
	switch {
	case hasErrorShape(inner):
		addErrorEvent(b, inner, "error")
	case recogniseClaude(inner, Context{Continues: true}):
		translateClaude(inner, b)
	default:
		Anthropic.addUnknown(inner, b)
	}
}
