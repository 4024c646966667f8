package dialect

import (
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// AGUI is the Agent-User Interaction protocol. Its Python SDK prints snake_case.
var AGUI = &Dialect{
	Rules: event.Rules{
		Name: "ag-ui", Title: "AG-UI", LimitSetting: "the model's output limit",
		Start: "RUN_STARTED", BlockStop: "TOOL_CALL_END", TextStop: "…_MESSAGE_END", End: "RUN_FINISHED",
		NeedsID: true, RunsTools: true,
	},
	recognises: func(payload value, current bool, _ Context) bool {
		kind := aguiEvents.of(payload.Get("type"))
		return kind != "" && (current || strings.Contains(kind, "_"))
	},
	translate: translateAGUI,
}

var aguiEvents = setOf("RUN_STARTED", "RUN_FINISHED", "RUN_ERROR", "STEP_STARTED", "STEP_FINISHED",
	"TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_END", "TEXT_MESSAGE_CHUNK",
	"TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_END", "TOOL_CALL_CHUNK", "TOOL_CALL_RESULT",
	"REASONING_START", "REASONING_END", "REASONING_ENCRYPTED_VALUE",
	"REASONING_MESSAGE_START", "REASONING_MESSAGE_CONTENT", "REASONING_MESSAGE_END", "REASONING_MESSAGE_CHUNK",
	"THINKING_START", "THINKING_END", "THINKING_TEXT_MESSAGE_START", "THINKING_TEXT_MESSAGE_CONTENT", "THINKING_TEXT_MESSAGE_END",
	"STATE_SNAPSHOT", "STATE_DELTA", "MESSAGES_SNAPSHOT", "ACTIVITY_SNAPSHOT", "ACTIVITY_DELTA",
	"SUBAGENT_STARTED", "SUBAGENT_FINISHED", "SUBAGENT_ERROR", "RAW", "CUSTOM")

func translateAGUI(payload value, b *event.Batch) {
	b.Time = payload.Get("timestamp")
	id, name := either(payload, "toolCallId", "tool_call_id"), either(payload, "toolCallName", "tool_call_name")
	at := event.Address{Key: id.Str()}
	switch kind := aguiEvents.of(payload.Get("type")); kind {
	case "RUN_STARTED":
		b.Response = either(payload, "runId", "run_id").Str()
		b.Add(event.Start)
	case "TOOL_CALL_START":
		addCall(b, event.BlockStart, at, id, name, value{})
	case "TOOL_CALL_ARGS":
		b.AddAt(event.Fragment, at, event.ClientCall, payload.Get("delta"))
	case "TOOL_CALL_CHUNK":
		e := addCall(b, event.Entry, at, id, name, payload.Get("delta"))
		e.Implicit, e.Word = true, kind
	case "TOOL_CALL_END":
		b.AddAt(event.BlockStop, at, event.ClientCall, value{})
	case "RUN_FINISHED":
		if payload.Get("outcome").Get("type").Is("cancelled") {
			b.Add(event.Cancel)
		}
		b.Add(event.End)
	case "RUN_ERROR":
		e := b.Add(event.Error)
		e.Word, e.Detail = payload.Get("code").Str(), payload.Get("message").Str()
	default:
		if family, phase, isProse := strings.Cut(kind, "_MESSAGE_"); isProse {
			addProse(b, family != "TEXT", either(payload, "messageId", "message_id").Str(), strings.ToLower(phase), payload.Get("delta"))
		}
	}
}
