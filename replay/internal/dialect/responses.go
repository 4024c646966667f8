package dialect

import (
	"bytes"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// Responses is OpenAI's Responses API.
var Responses = &Dialect{
	Rules: event.Rules{
		Name: "openai-responses", Title: "OpenAI Responses", LimitSetting: "max_output_tokens",
		Start: "response.created", BlockStop: "response.output_item.done", StopReason: "status", End: "response.completed",
		NamedFrames: true, NeedsID: true, CountsFrom0: true, StreamsInput: true,
	},
	recognises: func(payload value, current bool, _ Context) bool {
		kind := payload.Get("type").Bytes()
		return bytes.HasPrefix(kind, []byte("response.")) || current && string(kind) == "keepalive"
	},
	translate: translateResponses,
}

// responsesAsides are the families of events that say nothing about calls or text.
var responsesAsides = setOf("keepalive", "inject", "in_progress", "queued", "audio", "code_interpreter_call", "code_interpreter_call_code", "compaction",
	"content_part", "file_search_call", "image_generation_call", "mcp_call", "mcp_list_tools", "output_text", "reasoning",
	"reasoning_summary_part", "reasoning_summary_text", "reasoning_text", "refusal", "shell_call_command",
	"shell_call_output_content", "steer", "web_search_call", "apply_patch_call_operation_diff")

var responsesCalls = map[string]event.BlockKind{
	"function_call": event.ClientCall, "custom_tool_call": event.FreeTextCall, "mcp_call": event.ServerCall,
	"function_call_arguments": event.ClientCall, "custom_tool_call_input": event.FreeTextCall, "mcp_call_arguments": event.ServerCall,
}

func translateResponses(payload value, b *event.Batch) {
	b.Type, b.Sequence = payload.Get("type").Str(), payload.Get("sequence_number")
	at := event.At(payload.Get("output_index"))
	at.Key = payload.Get("item_id").Str()
	name := strings.TrimPrefix(b.Type, "response.")
	family, phase, _ := strings.Cut(name, ".")
	call := responsesCalls[family]
	switch {
	case call.IsCall() && phase == "delta":
		b.AddAt(event.Fragment, at, call, payload.Get("delta"))
	case call.IsCall() && phase == "done":
		b.AddAt(event.Snapshot, at, call, either(payload, "arguments", "input"))
	case name == "output_text.delta", name == "refusal.delta":
		b.AddAt(event.Text, at, event.TextBlock, payload.Get("delta"))
	case phase == "delta" && strings.HasPrefix(family, "reasoning"):
		b.AddAt(event.Text, at, event.ThinkingBlock, payload.Get("delta"))
	case name == "output_item.added":
		addItem(b, event.BlockStart, at, payload.Get("item"))
	case name == "output_item.done":
		item := payload.Get("item")
		e := addItem(b, event.Snapshot, at, item)
		b.AddAt(event.BlockStop, e.Address, e.Block, value{}).Incomplete = item.Get("status").Is("incomplete")
		b.Tools = item.Optional("tools")
	case name == "created":
		response := payload.Get("response")
		b.Response, b.Model, b.Tools = response.Get("id").Str(), response.Get("model"), response.Optional("tools")
		b.Add(event.Start)
	case name == "completed", name == "incomplete", name == "failed":
		addResponseEnd(b, payload, name)
	case responsesAsides[family] == "":
		b.Add(event.Unknown).Word = b.Type
	}
}

func addItem(b *event.Batch, kind event.Kind, at event.Address, item value) *event.Event {
	word := item.Get("type").Str()
	at.Key = item.Get("id").Str()
	e := b.AddAt(kind, at, responsesCalls[word], value{})
	switch e.Word = word; {
	case e.Block.IsCall():
		id := item.Get("call_id")
		if id.Empty() {
			id = item.Get("id")
		}
		e.ID, e.Name, e.Value = event.FieldOf(id), event.FieldOf(item.Get("name")), either(item, "arguments", "input")
	case word == "message":
		e.Block = event.TextBlock
	case word == "reasoning":
		e.Block = event.ThinkingBlock
	}
	return e
}

func addResponseEnd(b *event.Batch, payload value, name string) {
	response := payload.Get("response")
	b.OutputTokens, _ = response.Optional("usage").Get("output_tokens").Int()
	for item := range response.Optional("output").Items() {
		if responsesCalls[item.Get("type").Str()].IsCall() {
			addItem(b, event.Snapshot, event.Address{}, item).Summary = true
		}
	}
	if failure := response.Get("error"); !failure.Empty() {
		addFailure(b, failure)
	}
	stop := addStop(b, response.Get("incomplete_details").Get("reason"))
	if stop != nil && stop.Stop == event.Plain {
		stop.Stop = event.Limit
	}
	if stop == nil && addStop(b, response.Get("status")) == nil {
		stop = b.Add(event.StopReason)
		stop.Word, stop.Stop = name, stopOf(name)
	}
	b.Add(event.End)
}
