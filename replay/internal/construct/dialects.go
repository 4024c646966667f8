package construct

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Dialect writes responses in one provider's format.
type Dialect struct {
	Name  string
	Whole bool // its calls come as values, in one event
	write func(*writer)
}

// Frames writes a response.
func (d Dialect) Frames(s Script) []Frame {
	w := &writer{Script: s}
	d.write(w)
	return w.frames
}

// Dialects is every dialect, by its name in the report.
var Dialects = []Dialect{
	{"anthropic", false, claude}, {"openai-chat", false, chat}, {"openai-responses", false, responses},
	{"gemini", true, gemini}, {"gemini-interactions", false, interactions}, {"bedrock-converse", false, converse},
	{"ollama", true, ollama}, {"cohere", false, cohere}, {"vercel-ui", false, vercel}, {"ag-ui", false, agui},
}

// Claude and Chat are the two that are used most.
var (
	Claude = Dialects[0]
	Chat   = Dialects[1]
)

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

func (w *writer) firstCallIndex() int { return min(1, len(w.Text)) }

func unescape(escaped string) (text string) {
	_ = json.Unmarshal([]byte(`"`+escaped+`"`), &text) // escape wrote it
	return text
}

func claude(w *writer) {
	w.typed(Start, "message_start", `,"message":{"id":"msg_%s","type":"message","role":"assistant","model":"claude-example","content":[],"stop_reason":null,"stop_sequence":null,"usage":{"input_tokens":25,"output_tokens":1}}`, w.ID)
	if len(w.Text) > 0 {
		w.typed(Text, "content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
		for _, text := range w.Text {
			w.typed(Text, "content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":"%s"}%s`, text, w.pad(" "))
		}
		w.typed(Text, "content_block_stop", `,"index":0`)
	}
	first := w.firstCallIndex()
	w.eachCall(func(i int, c Call) {
		w.typed(CallStart, "content_block_start", `,"index":%d,"content_block":{"type":"tool_use","id":"%s","name":"%s","input":{}}`, first+i, c.ID, c.Name)
	}, func(i int, text string) {
		w.typed(Fragment, "content_block_delta", `,"index":%d,"delta":{"type":"input_json_delta","partial_json":"%s"}%s`, first+i, text, w.pad(" "))
	}, func(i int, _ Call) { w.typed(CallStop, "content_block_stop", `,"index":%d`, first+i) })
	w.typed(Stop, "message_delta", `,"delta":{"stop_reason":"%s","stop_sequence":null},"usage":{"output_tokens":20}`, w.reason("tool_use", "end_turn", "max_tokens"))
	w.typed(End, "message_stop", "")
}

func chat(w *writer) {
	chunk := func(role Role, delta, reason string) {
		w.add(role, "", `{"id":"chatcmpl-%s","object":"chat.completion.chunk","created":1790000000,"model":"gpt-example-2026-01-01","service_tier":"default","system_fingerprint":"fp_0123456789","choices":[{"index":0,"delta":{%s},"logprobs":null,"finish_reason":%s}],"usage":null,"obfuscation":"%s"}`,
			w.ID, delta, reason, w.pad(letters))
	}
	chunk(Start, `"role":"assistant","content":null`, "null")
	for _, text := range w.Text {
		chunk(Text, `"content":"`+text+`"`, "null")
	}
	w.eachCall(func(i int, c Call) {
		chunk(CallStart, fmt.Sprintf(`"tool_calls":[{"index":%d,"id":"%s","type":"function","function":{"name":"%s","arguments":""}}]`, i, c.ID, c.Name), "null")
	}, func(i int, text string) {
		chunk(Fragment, fmt.Sprintf(`"tool_calls":[{"index":%d,"function":{"arguments":"%s"}}]`, i, text), "null")
	}, func(int, Call) {})
	chunk(Stop, "", `"`+w.reason("tool_calls", "stop", "length")+`"`)
	w.add(End, "", "[DONE]")
}

func responses(w *writer) {
	add := func(role Role, name, format string, args ...any) {
		w.typed(role, "response."+name, fmt.Sprintf(`,"sequence_number":%d`, len(w.frames))+format, args...)
	}
	item := func(c Call, status, text string) string {
		return fmt.Sprintf(`{"id":"fc_%s","type":"function_call","status":"%s","arguments":"%s","call_id":"%s","name":"%s"}`, c.ID, status, text, c.ID, c.Name)
	}
	add(Start, "created", `,"response":{"id":"resp_%s","object":"response","status":"in_progress","model":"gpt-example","output":[]}`, w.ID)
	if len(w.Text) > 0 {
		add(Text, "output_item.added", `,"output_index":0,"item":{"id":"msg_1","type":"message","role":"assistant","content":[]}`)
		for _, text := range w.Text {
			add(Text, "output_text.delta", `,"item_id":"msg_1","output_index":0,"content_index":0,"delta":"%s","obfuscation":"%s"`, text, w.pad(letters))
		}
		add(Text, "output_item.done", `,"output_index":0,"item":{"id":"msg_1","type":"message","role":"assistant","content":[]}`)
	}
	var output []string
	first := w.firstCallIndex()
	w.eachCall(func(i int, c Call) {
		add(CallStart, "output_item.added", `,"output_index":%d,"item":%s`, first+i, item(c, "in_progress", ""))
	}, func(i int, text string) {
		add(Fragment, "function_call_arguments.delta", `,"item_id":"fc_%s","output_index":%d,"delta":"%s","obfuscation":"%s"`, w.Calls[i].ID, first+i, text, w.pad(letters))
	}, func(i int, c Call) {
		output = append(output, item(c, "completed", c.final()))
		add(CallStop, "output_item.done", `,"output_index":%d,"item":%s`, first+i, output[len(output)-1])
	})
	status := w.reason("completed", "completed", "incomplete")
	add(End, status, `,"response":{"id":"resp_%s","object":"response","status":"%s","incomplete_details":%s,"output":[%s]}`,
		w.ID, status, w.reason("null", "null", `{"reason":"max_output_tokens"}`), strings.Join(output, ","))
}

func gemini(w *writer) {
	chunk := func(role Role, part, rest string) {
		w.add(role, "", `{"candidates":[{"content":{"role":"model","parts":[%s]}%s,"index":0}],"usageMetadata":{"promptTokenCount":25,"totalTokenCount":%d},"modelVersion":"gemini-example","responseId":"%s"}`, part, rest, 25+len(w.frames), w.ID)
	}
	for _, text := range w.Text {
		chunk(Text, `{"text":"`+text+`"}`, "")
	}
	for _, c := range w.Calls {
		chunk(CallStart, fmt.Sprintf(`{"functionCall":{"id":"%s","name":"%s","args":%s}}`, c.ID, c.Name, unescape(c.final())), "")
	}
	chunk(Stop, `{"text":""}`, `,"finishReason":"`+w.reason("STOP", "STOP", "MAX_TOKENS")+`"`)
}

func interactions(w *writer) {
	add := func(role Role, name, format string, args ...any) {
		w.add(role, name, `{"event_type":"`+name+`"`+format+`}`, args...)
	}
	add(Start, "interaction.created", `,"interaction":{"id":"%s","model":"gemini-example","status":"in_progress"}`, w.ID)
	if len(w.Text) > 0 {
		add(Text, "step.start", `,"index":0,"step":{"type":"model_output"}`)
		for _, text := range w.Text {
			add(Text, "step.delta", `,"index":0,"delta":{"type":"text","text":"%s"}`, text)
		}
		add(Text, "step.stop", `,"index":0`)
	}
	first := w.firstCallIndex()
	w.eachCall(func(i int, c Call) {
		add(CallStart, "step.start", `,"index":%d,"step":{"type":"function_call","id":"%s","name":"%s","arguments":{}}`, first+i, c.ID, c.Name)
	}, func(i int, text string) {
		add(Fragment, "step.delta", `,"index":%d,"delta":{"type":"arguments_delta","arguments":"%s"}`, first+i, text)
	}, func(i int, _ Call) { add(CallStop, "step.stop", `,"index":%d`, first+i) })
	add(End, "interaction.completed", `,"interaction":{"id":"%s","status":"%s"}`, w.ID, w.reason("requires_action", "completed", "incomplete"))
}

func converse(w *writer) {
	add := func(role Role, name, format string, args ...any) {
		w.add(role, "", `{"`+name+`":{`+format+`,"p":"`+w.pad(letters)+`"}}`, args...)
	}
	add(Start, "messageStart", `"role":"assistant"`)
	for i, text := range w.Text {
		add(Text, "contentBlockDelta", `"contentBlockIndex":0,"delta":{"text":"%s"}`, text)
		if i == len(w.Text)-1 {
			add(Text, "contentBlockStop", `"contentBlockIndex":0`)
		}
	}
	first := w.firstCallIndex()
	w.eachCall(func(i int, c Call) {
		add(CallStart, "contentBlockStart", `"contentBlockIndex":%d,"start":{"toolUse":{"toolUseId":"%s","name":"%s"}}`, first+i, c.ID, c.Name)
	}, func(i int, text string) {
		add(Fragment, "contentBlockDelta", `"contentBlockIndex":%d,"delta":{"toolUse":{"input":"%s"}}`, first+i, text)
	}, func(i int, _ Call) { add(CallStop, "contentBlockStop", `"contentBlockIndex":%d`, first+i) })
	add(End, "messageStop", `"stopReason":"%s"`, w.reason("tool_use", "end_turn", "max_tokens"))
}

func ollama(w *writer) {
	line := func(role Role, message, rest string) {
		n := len(w.frames)
		w.add(role, "", `{"model":"example:8b","created_at":"2026-03-09T14:%02d:%02d.%03d000Z","message":{"role":"assistant",%s},"done":%s}`, n/60_000%60, n/1000%60, n%1000, message, rest)
	}
	for _, text := range w.Text {
		line(Text, `"content":"`+text+`"`, "false")
	}
	for i, c := range w.Calls {
		line(CallStart, fmt.Sprintf(`"content":"","tool_calls":[{"id":"%s","function":{"index":%d,"name":"%s","arguments":%s}}]`, c.ID, i, c.Name, unescape(c.final())), "false")
	}
	line(End, `"content":""`, `true,"done_reason":"`+w.reason("stop", "stop", "length")+`"`)
}

func cohere(w *writer) {
	w.typed(Start, "message-start", `,"id":"%s","delta":{"message":{"role":"assistant"}}`, w.ID)
	for _, text := range w.Text {
		w.typed(Text, "tool-plan-delta", `,"delta":{"message":{"tool_plan":"%s"}}`, text)
	}
	w.eachCall(func(i int, c Call) {
		w.typed(CallStart, "tool-call-start", `,"index":%d,"delta":{"message":{"tool_calls":{"id":"%s","type":"function","function":{"name":"%s","arguments":""}}}}`, i, c.ID, c.Name)
	}, func(i int, text string) {
		w.typed(Fragment, "tool-call-delta", `,"index":%d,"delta":{"message":{"tool_calls":{"function":{"arguments":"%s"}}}}`, i, text)
	}, func(i int, _ Call) { w.typed(CallStop, "tool-call-end", `,"index":%d`, i) })
	w.typed(End, "message-end", `,"delta":{"finish_reason":"%s"}`, w.reason("TOOL_CALL", "COMPLETE", "MAX_TOKENS"))
}

func (w *writer) unnamed(role Role, name, format string, args ...any) {
	w.typed(role, name, format, args...)
	w.frames[len(w.frames)-1].Name = ""
}

func vercel(w *writer) {
	w.unnamed(Start, "start", `,"messageId":"%s"`, w.ID)
	if len(w.Text) > 0 {
		w.unnamed(Text, "text-start", `,"id":"0"`)
		for _, text := range w.Text {
			w.unnamed(Text, "text-delta", `,"id":"0","delta":"%s"`, text)
		}
		w.unnamed(Text, "text-end", `,"id":"0"`)
	}
	w.eachCall(func(_ int, c Call) {
		w.unnamed(CallStart, "tool-input-start", `,"toolCallId":"%s","toolName":"%s"`, c.ID, c.Name)
	}, func(i int, text string) {
		w.unnamed(Fragment, "tool-input-delta", `,"toolCallId":"%s","inputTextDelta":"%s"`, w.Calls[i].ID, text)
	}, func(_ int, c Call) {
		if input := unescape(c.final()); json.Valid([]byte(input)) && input[0] == '{' {
			w.unnamed(CallStop, "tool-input-available", `,"toolCallId":"%s","toolName":"%s","input":%s`, c.ID, c.Name, input)
		} else {
			w.unnamed(CallStop, "tool-input-error", `,"toolCallId":"%s","toolName":"%s","input":"%s","errorText":"Invalid input"`, c.ID, c.Name, c.final())
		}
	})
	w.unnamed(End, "finish", `,"finishReason":"%s"`, w.reason("tool-calls", "stop", "length"))
}

func agui(w *writer) {
	w.unnamed(Start, "RUN_STARTED", `,"threadId":"t1","runId":"%s"`, w.ID)
	if len(w.Text) > 0 {
		w.unnamed(Text, "TEXT_MESSAGE_START", `,"messageId":"m1","role":"assistant"`)
		for _, text := range w.Text {
			w.unnamed(Text, "TEXT_MESSAGE_CONTENT", `,"messageId":"m1","delta":"%s"`, text)
		}
		w.unnamed(Text, "TEXT_MESSAGE_END", `,"messageId":"m1"`)
	}
	w.eachCall(func(_ int, c Call) {
		w.unnamed(CallStart, "TOOL_CALL_START", `,"toolCallId":"%s","toolCallName":"%s"`, c.ID, c.Name)
	}, func(i int, text string) {
		w.unnamed(Fragment, "TOOL_CALL_ARGS", `,"toolCallId":"%s","delta":"%s"`, w.Calls[i].ID, text)
	}, func(_ int, c Call) { w.unnamed(CallStop, "TOOL_CALL_END", `,"toolCallId":"%s"`, c.ID) })
	w.unnamed(End, "RUN_FINISHED", `,"threadId":"t1","runId":"%s"`, w.ID)
}
