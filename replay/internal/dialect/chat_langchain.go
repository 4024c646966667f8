package dialect

import "github.com/toolreplay/toolreplay/replay/internal/event"

// LangChain's AIMessageChunk is Chat's delta under other names, so it is read
// as an inner part of Chat. Its tool_calls are repairs of one fragment, and are ignored.
//
//	{"content":"","tool_call_chunks":[{"name":null,"args":"{\"a","id":null,"index":0}]}

func isLangChain(payload value) bool {
	return payload.Has("tool_call_chunks") || payload.Get("type").Is("tool_call_chunk")
}

func addLangChain(b *event.Batch, payload value) {
	b.InnerPart = true
	if !payload.Has("tool_call_chunks") {
		addToolCallChunk(b, payload)
		return
	}
	addLooseText(b, event.TextBlock, payload.Optional("content"))
	for chunk := range payload.Get("tool_call_chunks").Items() {
		addToolCallChunk(b, chunk)
	}
	addStop(b, payload.Optional("response_metadata").Either("finish_reason", "stop_reason"))
}

func addToolCallChunk(b *event.Batch, chunk value) {
	at := atIndex(chunk.Get("index"))
	addCall(b, event.CallDelta, at, chunk.Get("id"), chunk.Get("name"), chunk.Get("args")).Implicit = true
}
