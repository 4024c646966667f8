package dialect

import "github.com/toolreplay/toolreplay/replay/internal/event"

// Cohere is Cohere's v2 chat. Its TypeScript SDK prints camelCase.
var Cohere = &Dialect{
	Rules: event.Rules{
		Name: "cohere", Title: "Cohere", LimitSetting: "max_tokens",
		Start: "message-start", BlockStop: "tool-call-end", TextStop: "content-end", StopReason: "finish_reason", End: "message-end", ToolStop: "TOOL_CALL",
		NamedFrames: true, NeedsID: true,
	},
	recognises: func(payload value, current bool, _ Context) bool {
		kind := cohereEvents.of(payload.Get("type"))
		return kind != "" && (current || kind != "debug") && !payload.Get("toolCallId").Exists()
	},
	translate: translateCohere,
}

var cohereEvents = setOf("message-start", "content-start", "content-delta", "content-end", "tool-plan-delta",
	"tool-call-start", "tool-call-delta", "tool-call-end", "citation-start", "citation-end", "debug", "message-end")

func translateCohere(payload value, b *event.Batch) {
	delta := payload.Get("delta")
	message := delta.Get("message")
	call := either(message, "tool_calls", "toolCalls")
	at := event.At(payload.Get("index"))
	// Content is numbered apart from calls.
	content := event.Address{Key: "content " + string(payload.Get("index").Raw())}
	switch b.Type = cohereEvents.of(payload.Get("type")); b.Type {
	case "message-start":
		b.Response = payload.Get("id").Str()
		b.Add(event.Start)
	case "content-start":
		kind := event.TextBlock
		if message.Get("content").Get("type").Is("thinking") {
			kind = event.ThinkingBlock
		}
		b.AddAt(event.BlockStart, content, kind, value{})
	case "content-delta":
		b.AddAt(event.Text, content, event.TextBlock, either(message.Get("content"), "text", "thinking"))
	case "content-end":
		b.AddAt(event.BlockStop, content, 0, value{})
	case "tool-plan-delta":
		addLooseText(b, event.ThinkingBlock, either(message, "tool_plan", "toolPlan"))
	case "tool-call-start":
		addCall(b, event.BlockStart, at, call.Get("id"), call.Get("function").Get("name"), call.Get("function").Get("arguments"))
	case "tool-call-delta":
		b.AddAt(event.Fragment, at, event.ClientCall, call.Get("function").Get("arguments"))
	case "tool-call-end":
		b.AddAt(event.BlockStop, at, 0, value{})
	case "message-end":
		if stop := addStop(b, either(delta, "finish_reason", "finishReason")); stop != nil && stop.Stop == event.Failed {
			stop.Detail = delta.Get("error").Str()
		}
		b.Add(event.End)
	}
}
