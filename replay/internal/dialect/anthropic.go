package dialect

import (
	"bytes"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// Anthropic is the Claude Messages API.
var Anthropic = &Dialect{
	Rules: event.Rules{
		Name: "anthropic", Title: "Claude", LimitSetting: "max_tokens",
		Start: "message_start", BlockStop: "content_block_stop", StopReason: "stop_reason", End: "message_stop", ToolStop: "tool_use",
		NamedFrames: true, NeedsNames: true, NeedsID: true, NeedsIndex: true, CountsFrom0: true,
	},
	recognises: recogniseClaude,
	translate:  translateClaude,
}

var (
	claudeEvents = setOf("message_start", "content_block_start", "content_block_delta", "content_block_stop", "message_delta", "message_stop")
	claudeDeltas = setOf("input_json_delta", "text_delta", "thinking_delta", "signature_delta", "citations_delta", "compaction_delta")
	// The Python SDK's stream helper yields these beside the raw events.
	claudeHelperEvents = setOf("text", "input_json", "thinking", "signature", "citation", "compaction")
	claudeOtherBlocks  = setOf("redacted_thinking", "container_upload", "mcp_tool_listing", "compaction", "fallback")
)

func recogniseClaude(payload value, current bool, c Context) bool {
	kind := payload.Get("type")
	switch {
	case claudeEvents.of(kind) != "":
		return true
	case kind.Is("ping"):
		return current || c.Current == nil && !c.Nested
	case c.Nested:
		return false
	case current && claudeHelperEvents.of(kind) != "":
		return payload.Get("snapshot").Exists() || kind.Is("signature")
	case !kind.Exists():
		return claudeDeltas.of(payload.Get("delta").Get("type")) != ""
	}
	return claudeDeltas.of(kind) != ""
}

func translateClaude(payload value, b *event.Batch) {
	kind := payload.Get("type")
	at := event.At(payload.Get("index"))
	switch b.Type = claudeEvents.of(kind); b.Type {
	case "message_start":
		message := payload.Get("message")
		b.Response, b.Model = message.Get("id").Str(), message.Get("model")
		b.Add(event.Start)
		addWholeBlocks(b, message, true)
		addStop(b, message.Get("stop_reason"))
	case "content_block_start":
		addClaudeBlock(b, at, payload.Get("content_block"))
	case "content_block_delta":
		addClaudeDelta(b, at, payload.Get("delta"))
	case "content_block_stop":
		b.AddAt(event.BlockStop, at, 0, value{}).Incomplete = isTrue(payload.Get("incomplete"))
	case "message_delta":
		addStop(b, payload.Get("delta").Get("stop_reason"))
		usage := payload.Optional("usage")
		b.OutputTokens, _ = usage.Get("output_tokens").Int()
		b.NoUsage = !usage.Set() && !bytes.Contains(payload.Raw(), []byte(`"usage"`)) // an elided one was there
	case "message_stop":
		b.Add(event.End)
	default:
		if !kind.Exists() {
			payload = payload.Get("delta")
		}
		if b.Piece = claudeDeltas.of(payload.Get("type")) != ""; b.Piece {
			addClaudeDelta(b, at, payload)
		} else if kind.Is("ping") {
			b.Type = "ping"
		}
	}
}

// addWholeBlocks adds the blocks that a message already holds.
func addWholeBlocks(b *event.Batch, message value, indexed bool) {
	at := event.Address{Indexed: indexed}
	for block := range message.Get("content").Items() {
		addClaudeBlock(b, at, block)
		b.AddAt(event.BlockStop, at, 0, value{})
		at.Index++
	}
}

func addClaudeBlock(b *event.Batch, at event.Address, block value) {
	kind := block.Get("type").Str()
	known := true
	var e *event.Event
	switch {
	case strings.HasSuffix(kind, "tool_use"):
		e = addCall(b, event.BlockStart, at, block.Get("id"), block.Get("name"), block.Get("input"))
		if kind != "tool_use" {
			e.Block = event.ServerCall
			known = kind == "server_tool_use" || kind == "mcp_tool_use"
		}
	case kind == "text":
		e = b.AddAt(event.BlockStart, at, event.TextBlock, block.Get("text"))
	case kind == "thinking":
		e = b.AddAt(event.BlockStart, at, event.ThinkingBlock, block.Get("thinking"))
	default:
		e = b.AddAt(event.BlockStart, at, event.OtherBlock, value{})
		known = claudeOtherBlocks[kind] != "" || strings.HasSuffix(kind, "_tool_result") || block.Elided()
		b.Tools = block.Get("tools")
	}
	e.Word = kind
	if !known {
		b.Add(event.Unknown).Word = kind
	}
}

func addClaudeDelta(b *event.Batch, at event.Address, delta value) {
	switch kind := delta.Get("type"); claudeDeltas.of(kind) {
	case "input_json_delta":
		b.AddAt(event.Fragment, at, event.ClientCall, delta.Get("partial_json"))
	case "text_delta":
		b.AddAt(event.Text, at, event.TextBlock, delta.Get("text"))
	case "thinking_delta":
		b.AddAt(event.Text, at, event.ThinkingBlock, delta.Get("thinking"))
	case "":
		if !kind.Exists() && delta.Get("partial_json").Exists() {
			b.AddAt(event.Fragment, at, event.ClientCall, delta.Get("partial_json"))
		} else if !delta.Elided() {
			b.Add(event.Unknown).Word = kind.Str()
		}
	default:
		b.AddAt(event.Text, at, event.OtherBlock, value{})
	}
}
