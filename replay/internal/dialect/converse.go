package dialect

import (
	"bytes"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// Converse is Bedrock's ConverseStream, each payload wrapped in its event's name.
var Converse = &Dialect{
	Rules: event.Rules{
		Name: "bedrock-converse", Title: "Bedrock Converse", LimitSetting: "inferenceConfig.maxTokens",
		Start: "messageStart", BlockStop: "contentBlockStop", StopReason: "stopReason", End: "messageStop", ToolStop: "tool_use",
		NeedsID: true,
	},
	recognises: func(payload value, current bool, c Context) bool {
		name, body := converseEvent(payload)
		if strings.HasSuffix(name, "Exception") {
			return current || c.Current == nil
		}
		return name != "" && (name != "metadata" || current || body.Get("metrics").Exists())
	},
	translate: translateConverse,
}

var converseEvents = setOf("messageStart", "contentBlockStart", "contentBlockDelta", "contentBlockStop", "messageStop", "metadata",
	"internalServerException", "modelStreamErrorException", "validationException", "throttlingException",
	"serviceUnavailableException", "modelTimeoutException")

// converseEvent also names a bare payload, whose name stayed in a frame header.
func converseEvent(payload value) (name string, body value) {
	for key, member := range payload.Members() {
		if name = converseEvents.of(key); name != "" && (name != "metadata" || member.Get("usage").Exists()) && (isObject(member) || member.Elided()) {
			return name, member
		}
		if text := key.Bytes(); bytes.HasSuffix(text, []byte("Exception")) && isObject(member) {
			return string(text), member
		}
		if member.Set() {
			break
		}
	}
	switch indexed := payload.Get("contentBlockIndex").Exists(); {
	case indexed && payload.Get("delta").Exists():
		return "contentBlockDelta", payload
	case indexed && payload.Get("start").Exists():
		return "contentBlockStart", payload
	case indexed:
		return "contentBlockStop", payload
	case payload.Get("stopReason").Exists() && hasOnly(payload, converseStopFields):
		return "messageStop", payload
	case payload.Get("p").Exists() && payload.Get("role").Exists():
		return "messageStart", payload
	case payload.Get("p").Exists() && payload.Get("usage").Exists():
		return "metadata", payload
	}
	return "", value{}
}

var converseStopFields = setOf("stopReason", "p", "additionalModelResponseFields")

func translateConverse(payload value, b *event.Batch) {
	name, body := converseEvent(payload)
	at := event.At(body.Get("contentBlockIndex"))
	switch name {
	case "messageStart":
		b.Add(event.Start)
	case "contentBlockStart":
		tool := body.Get("start").Get("toolUse")
		e := addCall(b, event.BlockStart, at, tool.Get("toolUseId"), tool.Get("name"), value{})
		if !tool.Set() {
			e.Block = event.OtherBlock
		} else if tool.Get("type").Is("server_tool_use") {
			e.Block = event.ServerCall
		}
	case "contentBlockDelta":
		switch delta := body.Get("delta"); {
		case delta.Get("toolUse").Set():
			b.AddAt(event.Fragment, at, event.ClientCall, delta.Get("toolUse").Get("input"))
		case delta.Get("reasoningContent").Set():
			b.AddAt(event.Text, at, event.ThinkingBlock, delta.Get("reasoningContent").Get("text")).StartsItself = true
		case delta.Get("text").Set():
			b.AddAt(event.Text, at, event.TextBlock, delta.Get("text")).StartsItself = true
		default:
			b.AddAt(event.Text, at, event.OtherBlock, value{}).StartsItself = true
		}
	case "contentBlockStop":
		b.AddAt(event.BlockStop, at, 0, value{}).StartsItself = true
	case "messageStop":
		addStop(b, body.Get("stopReason"))
		b.Add(event.End)
	case "metadata":
		b.OutputTokens, _ = body.Optional("usage").Get("outputTokens").Int()
	default:
		addFailure(b, body).Word = name
	}
}

// isAWSException reports the failure events that Bedrock sends in any model's stream.
func isAWSException(payload value) bool {
	name, _ := converseEvent(payload)
	return strings.HasSuffix(name, "Exception")
}
