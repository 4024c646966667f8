package client

import (
	"cmp"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

const (
	undefinedType = "Cannot read properties of undefined (reading 'type')"
	secondStart   = `Unexpected event order, got message_start before receiving "message_stop"`
)

// sdkBlock is a content block as MessageStream holds it.
type sdkBlock struct {
	Call
	kind     string
	buffer   []byte
	stops    int
	buffered bool // a delta has replaced the start's input
}

// maxStops keeps time linear where a block is stopped after every fragment.
const maxStops = 16

// anthropic follows MessageStream with no listeners.
func anthropic(m *assembly.Message) Outcome {
	var content []*sdkBlock
	var doc jsonscan.Doc
	started, stopped, bad := false, false, badFrame(m, false)
	for n := 1; n <= len(m.Records) && n != bad; n++ {
		e := dialect.Unwrap(doc.Parse(m.Payload(n)))
		var block *sdkBlock
		if index, ok := e.Get("index").Int(); ok && index >= 0 && index < len(content) {
			block = content[index]
		}
		switch kind := e.Get("type").Str(); {
		case kind == "error":
			return thrown(n, cmp.Or(e.Get("error").Get("message").Str(), string(e.Raw())))
		case kind == "message_start" && started:
			return thrown(n, secondStart)
		case kind == "message_start":
			started = true
			for whole := range e.Get("message").Get("content").Items() {
				content = append(content, newBlock(whole))
			}
		case !started:
		case kind == "content_block_start":
			content = append(content, newBlock(e.Get("content_block")))
		case kind == "content_block_delta" && len(content) == 0:
			return thrown(n, undefinedType)
		case kind == "content_block_delta" && block != nil && e.Get("delta").Get("type").Is("input_json_delta") && block.assembled():
			block.buffer, block.buffered = appendAsString(block.buffer, e.Get("delta").Get("partial_json")), true
		case kind == "content_block_stop" && block != nil && block.stops < maxStops:
			block.stops++
			if problem := block.call().Error; problem != "" {
				return thrown(n, problem)
			}
		case kind == "message_delta" && !e.Get("usage").Set():
			return thrown(n, "Cannot read properties of undefined (reading 'output_tokens')")
		case kind == "message_stop":
			stopped = true
		}
	}
	last := len(m.Records)
	switch {
	case bad > 0:
		return thrown(min(bad, last), "SyntaxError")
	case m.Restarted && started:
		return thrown(last, secondStart)
	case !started:
		return thrown(last, "request ended without sending any chunks")
	case !stopped:
		return thrown(last, "stream ended without producing a Message with role=assistant")
	}
	var o Outcome
	for _, b := range content {
		if b.assembled() || b.kind == "mcp_tool_use" {
			o.Calls = append(o.Calls, b.call())
		}
	}
	return o
}

func newBlock(v jsonscan.Value) *sdkBlock {
	return &sdkBlock{Call: Call{ID: v.Get("id").Str(), Name: v.Get("name").Str(), Text: slices.Clone(v.Get("input").Raw())}, kind: v.Get("type").Str()}
}

// assembled is false for mcp_tool_use, which only the beta class assembles.
func (b *sdkBlock) assembled() bool { return b.kind == "tool_use" || b.kind == "server_tool_use" }

// call parses the buffer once for each length that it reaches.
func (b *sdkBlock) call() Call {
	if b.buffered {
		b.Text, b.Error = partialParse(b.buffer)
		b.buffered = false
	}
	return b.Call
}

// appendAsString is JavaScript's += on a string.
func appendAsString(text []byte, v jsonscan.Value) []byte {
	switch v.Kind() {
	case jsonscan.String:
		text, _ = v.AppendText(text)
		return text
	case jsonscan.Object:
		return append(text, "[object Object]"...)
	case jsonscan.Absent:
		return append(text, "undefined"...)
	}
	return append(text, v.Raw()...)
}
