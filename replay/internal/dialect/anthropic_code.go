package dialect

import (
	"cmp"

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
		NeedsID: true, ValueInput: true, RepeatsStop: true,
	},
	recognises: func(payload value, _ Context) bool {
		return isStreamEvent(payload) && payload.Get("event").IsObject() || isFinishedBlocks(payload) ||
			isFailedResult(payload)
	},
	translate:  translateClaudeCode,
	words:      "stream_event result success error_during_execution error_max_turns api_error rate_limit overloaded",
	fields:     claudeFields,
	wrapsInput: hasUnparsedInput,
	classes:    map[string][2]string{"ResultMessage": {"type", "result"}},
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

// isFailedResult believes is_error, which can be true beside the subtype "success".
func isFailedResult(payload value) bool {
	return payload.Get("type").Is("result") && payload.Get("is_error").IsTrue() && payload.Has("subtype")
}

func isFinishedBlocks(payload value) bool {
	return payload.Get("type").Is("assistant") && payload.Get("message").Has("content") &&
		!claudeCodeSessions.isLine(payload)
}

func translateClaudeCode(payload value, b *event.Batch) {
	if isStreamEvent(payload) {
		b.Rules = &Anthropic.Rules
		translateStreamEvent(payload.Get("event"), b)
		b.Type = "" // it came in no SSE frame of its own
	} else if isFailedResult(payload) {
		b.Finished = true
		failure := b.Add(event.Error)
		failure.Word = payload.Either("terminal_reason", "subtype").Str()
		if failure.Word == "success" {
			failure.Word = "is_error"
		}
		failure.Detail = cmp.Or(payload.Get("result").Str(), payload.Get("errors").First().Str())
	} else {
		message := payload.Get("message")
		b.Finished, b.Response, b.Model = true, message.Get("id").Str(), message.Get("model").Carry()
		addFinishedBlocks(b, message)
		addStopIfCut(b, message.Get("stop_reason"))
		if payload.Get("aborted").IsTrue() {
			b.Add(event.Cancel)
		}
		if cause := payload.Get("error"); cause.IsString() && !addStopIfCut(b, cause) {
			failure := b.Add(event.Error)
			failure.Word, failure.Detail = cause.Str(), message.Get("content").First().Get("text").Str()
		}
	}
	b.Agent = payload.Get("session_id").Str() + payload.Get("parent_tool_use_id").Str()
}

func addFinishedBlocks(b *event.Batch, message value) {
	for block := range message.Get("content").Items() {
		if hasUnparsedInput(block) {
			addCall(b, event.BlockStart, latest, block.Get("id"), block.Get("name"), none).Word = "tool_use"
			addFragment(b, latest, unparsedInput(block))
			addBlockStop(b, latest).Detail = "the input could not be parsed as JSON"
		} else {
			addClaudeBlock(b, latest, block)
			addBlockStop(b, latest)
		}
	}
}

// unparsedInput returns argument text that was no JSON, which Claude Code wraps so that it can store it:
//
//	"input":{"__unparsedToolInput":{"raw":"{\"path\": \"a","len":11}}
func unparsedInput(block value) value {
	return block.Get("input").Get("__unparsedToolInput").Get("raw")
}

func hasUnparsedInput(block value) bool { return unparsedInput(block).IsString() }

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

func addStopIfCut(b *event.Batch, reason value) bool {
	return stopOf(reason.Str()).Cuts() && addStop(b, reason) != nil
}
