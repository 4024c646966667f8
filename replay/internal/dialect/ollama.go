package dialect

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Ollama is Ollama's own /api/chat.
var Ollama = &Dialect{
	Rules: event.Rules{
		Name: "ollama", Title: "Ollama", LimitSetting: "num_predict", End: `"done": true`,
		ValueInput: true,
	},
	recognises: recogniseOllama,
	translate:  translateOllama,
	stops:      stopWords{event.OutputLimit: "length"},
	words:      "stop",
	fields: fieldRoles{
		Structure: "created_at done tool_calls function",
		Word:      "done_reason",
		Count:     "eval_count",
		Prose:     "thinking",
		Input:     "arguments",
	},
}

func recogniseOllama(payload value, c Context) bool {
	if done := payload.Get("done").Kind(); done != jsonscan.True && done != jsonscan.False {
		return false
	}
	return c.Continues || payload.Get("message").Has("role") || payload.Has("created_at") && payload.Has("model")
}

func translateOllama(payload value, b *event.Batch) {
	message := payload.Get("message")
	b.Model, b.Time = payload.Get("model").Carry(), payload.Get("created_at").Carry()
	addLooseText(b, event.ThinkingBlock, message.Get("thinking"))
	addLooseText(b, event.TextBlock, message.Get("content"))
	for call := range message.Get("tool_calls").Items() {
		if function := call.Get("function"); function.Set() {
			addCall(b, event.BlockStart, latest, call.Get("id"), function.Get("name"), function.Get("arguments"))
			addCallStop(b, latest)
		}
	}
	if payload.Get("done").IsTrue() {
		b.OutputTokens, _ = payload.Get("eval_count").Int()
		addStop(b, payload.Get("done_reason"))
		b.Add(event.End)
	}
}
