package dialect

import "github.com/toolreplay/toolreplay/replay/internal/event"

// LangChain's AIMessageChunk is Chat's delta under other names, so it is read
// as an inner piece of Chat. Its tool_calls are repairs of one fragment, and
// are ignored.

func isLangChain(payload value) bool {
	return payload.Get("tool_call_chunks").Exists() || payload.Get("type").Is("tool_call_chunk")
}

func addLangChain(b *event.Batch, payload value) {
	b.Piece = true
	add := func(chunk value) {
		addCall(b, event.Entry, event.At(chunk.Get("index")), chunk.Get("id"), chunk.Get("name"), chunk.Get("args")).Implicit = true
	}
	if !payload.Get("tool_call_chunks").Exists() {
		add(payload)
		return
	}
	addLooseText(b, event.TextBlock, payload.Optional("content"))
	for chunk := range payload.Get("tool_call_chunks").Items() {
		add(chunk)
	}
	addStop(b, either(payload.Optional("response_metadata"), "finish_reason", "stop_reason"))
}
