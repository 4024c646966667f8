package dialect

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Chat is OpenAI's Chat Completions API, and the many servers that copy it.
var Chat = &Dialect{
	Rules: event.Rules{
		Name: "openai-chat", Title: "OpenAI Chat", LimitSetting: "max_completion_tokens (max_tokens on most compatible servers)",
		StopReason: "finish_reason", End: "[DONE]", ToolStop: "tool_calls",
		EndOptional: true, OpensWithRole: true, NeedsID: true, NeedsIndex: true, CountsFrom0: true,
	},
	recognises: recogniseChat,
	translate:  translateChat,
}

// legacyCall is the key of the one call that delta.function_call carries.
const legacyCall = "function_call"

func recogniseChat(payload value, current bool, c Context) bool {
	choices := payload.Get("choices")
	if !choices.Exists() {
		return payload.Get("object").Is("chat.completion.chunk") || current && payload.Get("usage").Exists() && payload.Get("model").Exists() && !payload.Get("type").Exists() ||
			isLangChain(payload) || !c.Nested && chatPieceOf(payload, current) != noPiece
	}
	first := choices.First()
	if first.Get("delta").Exists() || payload.Get("object").Is("chat.completion.chunk") {
		return true
	}
	if first.Get("message").Exists() || first.Get("text").Exists() || payload.Get("object").Is("chat.completion") {
		return false
	}
	return choices.Elided() || first.Get("finish_reason").Exists() ||
		(current || payload.Get("created").Exists() || payload.Get("usage").Exists()) && (choices.Empty() || isObject(first))
}

// chatPiece is the inner part of a chunk that someone logged on its own.
type chatPiece uint8

const (
	noPiece chatPiece = iota
	choicePiece
	deltaPiece
	entryPiece
	functionPiece
)

var chatFunctionFields = setOf("name", "arguments")

var chatDeltaFields = setOf("role", "content", "tool_calls", "function_call", "refusal", "reasoning", "reasoning_content", "audio",
	"provider_specific_fields", "thinking_blocks", "annotations", "images")

func chatPieceOf(piece value, current bool) chatPiece {
	kind, function := piece.Get("type"), piece.Get("function")
	switch {
	case kind.Set() && !kind.Is("function"):
		return noPiece
	case isObject(function) && !function.Get("parameters").Exists() && (function.Get("arguments").Exists() || piece.Get("index").Exists()):
		return entryPiece
	case isObject(piece.Get("delta")) && (piece.Get("finish_reason").Exists() || chatPieceOf(piece.Get("delta"), true) == deltaPiece):
		return choicePiece
	case piece.Get("tool_calls").First().Get("function").Exists(), piece.Get("function_call").Get("arguments").Exists(), piece.Get("tool_calls").Elided():
		return deltaPiece
	case piece.Get("arguments").Kind() == jsonscan.String && hasOnly(piece, chatFunctionFields) && (current || piece.Get("name").Exists()):
		return functionPiece
	case !piece.Empty() && hasOnly(piece, chatDeltaFields) && (current || piece.Get("role").Is("assistant") && (piece.Get("content").Empty() || piece.Get("tool_calls").Exists())):
		return deltaPiece
	}
	return noPiece
}

func hasOnly(object value, keys words) bool {
	for key := range object.Members() {
		if keys.of(key) == "" {
			return false
		}
	}
	return true
}

func translateChat(payload value, b *event.Batch) {
	if isLangChain(payload) {
		addLangChain(b, payload)
		return
	}
	if choices := payload.Get("choices"); choices.Exists() || payload.Get("model").Exists() || payload.Get("object").Exists() {
		b.Response, b.Model = payload.Get("id").Str(), payload.Get("model")
		b.OutputTokens, _ = payload.Optional("usage").Get("completion_tokens").Int()
		for choice := range choices.Items() {
			addChoice(b, choice)
		}
		if failure := payload.Get("error"); !failure.Empty() {
			addFailure(b, failure)
		}
		return
	}
	b.Piece = true
	switch chatPieceOf(payload, true) {
	case choicePiece:
		addChoice(b, payload)
	case deltaPiece:
		addChatDelta(b, payload)
	case entryPiece:
		addChatEntry(b, payload)
	default:
		addCall(b, event.Entry, event.Address{}, value{}, payload.Get("name"), payload.Get("arguments")).Implicit = true
	}
}

func addChoice(b *event.Batch, choice value) {
	first := len(b.Events)
	addChatDelta(b, choice.Get("delta"))
	if stop := addStop(b, either(choice, "finish_reason", "finishReason")); stop != nil {
		// A gateway may relabel a cut or a failure, and keep the true reason beside it.
		native := choice.Get("native_finish_reason").Str()
		if upstream := stopOf(native); upstream > event.ToolUse && (stop.Stop <= event.ToolUse || stop.Stop == event.Failed) {
			stop.Stop, stop.Detail = upstream, native
		}
	}
	if failure := choice.Get("error"); !failure.Empty() {
		addFailure(b, failure)
	}
	if len(b.Events) == first {
		b.Add(event.Other)
	}
	setChoice(b.Events[first:], choice.Get("index"))
}

func addChatDelta(b *event.Batch, delta value) {
	if !delta.Get("role").Empty() {
		b.Add(event.Role)
	}
	thinking := either(delta, "reasoning_content", "reasoning")
	if !thinking.Set() {
		thinking = delta.Optional("reasoning_details").First().Get("text")
	}
	addLooseText(b, event.ThinkingBlock, thinking)
	addLooseText(b, event.TextBlock, either(delta, "content", "refusal"))
	entries := either(delta, "tool_calls", "toolCalls")
	if isObject(entries) {
		addChatEntry(b, entries)
	}
	for entry := range entries.Items() {
		addChatEntry(b, entry)
	}
	// Some servers fill function_call with blanks, or with a copy, beside tool_calls.
	legacy := delta.Get("function_call")
	if name, text := legacy.Get("name"), legacy.Get("arguments"); isObject(legacy) && entries.Empty() && (!name.Exists() || !name.Empty() || !text.Empty()) {
		e := addCall(b, event.Entry, event.Address{Key: legacyCall}, value{}, name, text)
		e.Implicit, e.Word = true, legacyCall
	}
}

func addChatEntry(b *event.Batch, entry value) {
	if !isObject(entry) || entry.Empty() {
		return
	}
	function, kind := entry.Get("function"), event.ClientCall
	text := function.Get("arguments")
	if custom := entry.Get("custom"); isObject(custom) {
		function, kind, text = custom, event.FreeTextCall, custom.Get("input")
	}
	e := addCall(b, event.Entry, event.At(entry.Get("index")), entry.Get("id"), function.Get("name"), text)
	e.Block, e.Implicit = kind, true
}
