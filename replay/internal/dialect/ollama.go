package dialect

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Ollama is Ollama's own /api/chat.
var Ollama = &Dialect{
	Rules: event.Rules{Name: "ollama", Title: "Ollama", LimitSetting: "num_predict", End: `"done": true`, ValueInput: true},
	recognises: func(payload value, current bool, _ Context) bool {
		done := payload.Get("done").Kind()
		return (done == jsonscan.True || done == jsonscan.False) && (current || payload.Get("message").Get("role").Exists() || payload.Get("created_at").Exists() && payload.Get("model").Exists())
	},
	translate: translateOllama,
}

func translateOllama(payload value, b *event.Batch) {
	message := payload.Get("message")
	b.Model, b.Time = payload.Get("model"), payload.Get("created_at")
	addLooseText(b, event.ThinkingBlock, message.Get("thinking"))
	addLooseText(b, event.TextBlock, message.Get("content"))
	for call := range message.Get("tool_calls").Items() {
		if function := call.Get("function"); function.Set() {
			addCall(b, event.BlockStart, event.Address{}, call.Get("id"), function.Get("name"), function.Get("arguments"))
			b.AddAt(event.BlockStop, event.Address{}, event.ClientCall, value{})
		}
	}
	if isTrue(payload.Get("done")) {
		b.OutputTokens, _ = payload.Get("eval_count").Int()
		addStop(b, payload.Get("done_reason"))
		b.Add(event.End)
	}
}
