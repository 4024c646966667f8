package dialect

import (
	"cmp"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// VercelUI is the AI SDK's UI message stream. The parts of its fullStream,
// which people log as often, differ only in a few names.
var VercelUI = &Dialect{
	Rules: event.Rules{
		Name: "vercel-ui", Title: "AI SDK UI", LimitSetting: "maxOutputTokens",
		Start: "start", BlockStop: "tool-input-available", TextStop: "…-end", End: "finish",
		NeedsID: true, RunsTools: true, ParsedSnapshot: true,
	},
	recognises: func(payload value, current bool, _ Context) bool {
		kind := payload.Get("type")
		if vercelEvents.of(kind) != "" {
			return true
		}
		if current {
			return vercelPlainWords.of(kind) != "" || strings.HasPrefix(kind.Str(), DataPart)
		}
		return kind.Is("start") && hasOnly(payload, vercelStartFields)
	},
	translate: translateVercel,
}

// DataPart starts the type of a part that the application defines.
const DataPart = "data-"

var (
	vercelEvents = setOf("start-step", "finish-step", "reset-step", "text-start", "text-delta", "text-end",
		"reasoning-start", "reasoning-delta", "reasoning-end", "tool-input-start", "tool-input-delta", "tool-input-end",
		"tool-input-available", "tool-input-error", "tool-approval-request", "tool-approval-response",
		"tool-output-available", "tool-output-error", "tool-output-denied", "message-metadata", "source-url", "source-document")
	// These could be anyone's, so they count only inside a stream.
	vercelPlainWords  = setOf("start", "finish", "abort", "file", "reasoning-file", "custom", "source", "raw", "tool-call", "tool-result", "tool-error", "ping", "steering-message")
	vercelStartFields = setOf("type", "messageId", "messageMetadata")
)

func translateVercel(payload value, b *event.Batch) {
	id := either(payload, "toolCallId", "id")
	at := event.Address{Key: id.Str()}
	switch kind := payload.Get("type").Str(); kind {
	case "start":
		b.Response = payload.Get("messageId").Str()
		b.Add(event.Start)
	case "text-start", "text-delta", "text-end", "reasoning-start", "reasoning-delta", "reasoning-end":
		family, phase, _ := strings.Cut(kind, "-")
		addProse(b, family == "reasoning", at.Key, phase, either(payload, "delta", "text"))
	case "tool-input-start":
		vercelCall(b, event.BlockStart, at, payload, value{})
	case "tool-input-delta":
		b.AddAt(event.Fragment, at, event.ClientCall, either(payload, "inputTextDelta", "delta"))
	case "tool-input-available", "tool-input-error", "tool-call":
		vercelCall(b, event.Snapshot, at, payload, payload.Get("input")).StartsItself = true
		b.AddAt(event.BlockStop, at, event.ClientCall, value{}).Detail = rejection(payload)
	case "reset-step":
		b.Add(event.Cancel).Incomplete = true
	case "abort":
		b.Add(event.Cancel).Detail = payload.Get("reason").Str()
	case "finish":
		addStop(b, payload.Get("finishReason"))
		b.Add(event.End)
	}
}

func rejection(payload value) string {
	if isTrue(payload.Get("invalid")) {
		cause := payload.Get("error")
		return cmp.Or(cause.Str(), either(cause, "message", "name").Str(), "invalid")
	}
	return payload.Get("errorText").Str()
}

func vercelCall(b *event.Batch, kind event.Kind, at event.Address, payload, input value) *event.Event {
	e := addCall(b, kind, at, either(payload, "toolCallId", "id"), payload.Get("toolName"), input)
	if payload.Get("inputEncoding").Is("text") {
		e.Block = event.FreeTextCall
	} else if isTrue(payload.Get("providerExecuted")) {
		e.Block = event.ServerCall
	}
	return e
}

// addProse adds one phase of a text block that is known by an id. Text and
// thinking may use the same id.
func addProse(b *event.Batch, thinking bool, id, phase string, text value) {
	kind, at := event.TextBlock, event.Address{Key: "text " + id}
	if thinking {
		kind, at.Key = event.ThinkingBlock, "thinking "+id
	}
	switch phase {
	case "start":
		b.AddAt(event.BlockStart, at, kind, value{})
	case "end":
		b.AddAt(event.BlockStop, at, kind, value{})
	default:
		b.AddAt(event.Text, at, kind, text).Implicit = phase == "chunk"
	}
}
