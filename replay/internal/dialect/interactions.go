package dialect

import (
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// Interactions is Google's Interactions API.
var Interactions = &Dialect{
	Rules: event.Rules{
		Name: "gemini-interactions", Title: "Gemini Interactions", LimitSetting: "max_output_tokens",
		Start: "interaction.created", BlockStop: "step.stop", End: "interaction.completed",
		NamedFrames: true, NeedsID: true,
	},
	recognises: func(payload value, _ bool, _ Context) bool {
		family, _, dotted := strings.Cut(payload.Get("event_type").Str(), ".")
		return dotted && (family == "interaction" || family == "step")
	},
	translate: translateInteractions,
}

func translateInteractions(payload value, b *event.Batch) {
	at, interaction := event.At(payload.Get("index")), payload.Get("interaction")
	switch b.Type = payload.Get("event_type").Str(); b.Type {
	case "interaction.created":
		b.Response, b.Model = interaction.Get("id").Str(), interaction.Get("model")
		b.Add(event.Start)
	case "interaction.status_update":
		if status := payload.Get("status"); stopOf(status.Str()) != event.Plain {
			addStop(b, status)
		}
	case "step.start":
		step := payload.Get("step")
		e := b.AddAt(event.BlockStart, at, event.OtherBlock, value{})
		switch e.Word = step.Get("type").Str(); e.Word {
		case "function_call":
			e.Block, e.ID, e.Name, e.Value = event.ClientCall, event.FieldOf(step.Get("id")), event.FieldOf(step.Get("name")), step.Get("arguments")
		case "model_output":
			e.Block = event.TextBlock
		case "thought":
			e.Block = event.ThinkingBlock
		}
	case "step.delta":
		switch delta := payload.Get("delta"); {
		case delta.Get("type").Is("arguments_delta"):
			b.AddAt(event.Fragment, at, event.ClientCall, delta.Get("arguments"))
		case delta.Get("type").Is("text"):
			b.AddAt(event.Text, at, event.TextBlock, delta.Get("text"))
		default:
			b.AddAt(event.Text, at, event.OtherBlock, delta.Get("content").Get("text"))
		}
	case "step.stop":
		b.AddAt(event.BlockStop, at, 0, value{})
	case "interaction.completed":
		addStop(b, interaction.Get("status"))
		b.Add(event.End)
	default:
		b.Add(event.Unknown).Word = b.Type
	}
}
