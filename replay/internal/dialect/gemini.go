package dialect

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Gemini is Google's streamGenerateContent. Its Python SDK prints snake_case.
var Gemini = &Dialect{
	Rules: event.Rules{
		Name: "gemini", Title: "Gemini", LimitSetting: "maxOutputTokens",
		BlockStop: "functionCall without willContinue", StopReason: "finishReason", RepeatsStop: true, ValueInput: true,
	},
	recognises: func(payload value, current bool, c Context) bool {
		candidates := payload.Get("candidates")
		first := candidates.First()
		return isObject(first.Get("content")) || either(first, "finishReason", "finish_reason").Exists() || candidates.Elided() || first.Elided() ||
			isObject(either(payload, "usageMetadata", "promptFeedback")) || isObject(payload.Get("prompt_feedback")) || current && candidates.Exists() ||
			!c.Nested && isGeminiPiece(payload)
	},
	translate: translateGemini,
}

// isGeminiPiece reports a call's part that someone logged on its own.
func isGeminiPiece(payload value) bool {
	call := either(payload, "functionCall", "function_call")
	return isObject(call.Get("args")) || either(call, "partialArgs", "partial_args").Set()
}

func translateGemini(payload value, b *event.Batch) {
	if b.Piece = isGeminiPiece(payload); b.Piece {
		addGeminiPart(b, payload)
		return
	}
	b.Response, b.Model = either(payload, "responseId", "response_id").Str(), either(payload, "modelVersion", "model_version")
	for candidate := range payload.Get("candidates").Items() {
		first := len(b.Events)
		b.Add(event.Role)
		for part := range candidate.Get("content").Get("parts").Items() {
			addGeminiPart(b, part)
		}
		if stop := addStop(b, either(candidate, "finishReason", "finish_reason")); stop != nil && stop.Stop == event.Failed {
			stop.Detail = either(candidate, "finishMessage", "finish_message").Str()
		}
		setChoice(b.Events[first:], candidate.Get("index"))
	}
	if stop := addStop(b, either(either(payload, "promptFeedback", "prompt_feedback"), "blockReason", "block_reason")); stop != nil {
		stop.Stop = event.Filter
	}
}

func addGeminiPart(b *event.Batch, part value) {
	call := either(part, "functionCall", "function_call")
	if !isObject(call) {
		kind := event.TextBlock
		if isTrue(part.Get("thought")) {
			kind = event.ThinkingBlock
		}
		addLooseText(b, kind, part.Get("text"))
		return
	}
	var latest event.Address
	if name, args := call.Get("name"), call.Get("args"); !name.Empty() || !args.Empty() {
		addCall(b, event.BlockStart, latest, call.Get("id"), name, args)
	}
	for argument := range either(call, "partialArgs", "partial_args").Items() {
		b.AddAt(event.PathValue, latest, event.ClientCall, partialValue(argument)).Word = either(argument, "jsonPath", "json_path").Str()
	}
	if !isTrue(either(call, "willContinue", "will_continue")) {
		b.AddAt(event.BlockStop, latest, event.ClientCall, value{})
	}
}

var null = jsonscan.Parse([]byte("null"))

// partialValue is absent for an entry that only ends a string.
func partialValue(argument value) value {
	for _, key := range [...][2]string{{"stringValue", "string_value"}, {"numberValue", "number_value"}, {"boolValue", "bool_value"}} {
		if v := either(argument, key[0], key[1]); v.Set() {
			return v
		}
	}
	if argument.Get("nullValue").Exists() || argument.Get("null_value").Set() {
		return null
	}
	return value{}
}
