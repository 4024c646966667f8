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

// messageStream is the state of the SDK's MessageStream.
type messageStream struct {
	content          []*sdkBlock
	started, stopped bool
}

// anthropic follows MessageStream with no listeners.
func anthropic(m *assembly.Message) Outcome {
	var stream messageStream
	var doc jsonscan.Doc
	last, bad := len(m.Records), badFrame(m, false)
	for n := 1; n <= last && n != bad; n++ {
		if problem := stream.add(dialect.Unwrap(doc.Parse(m.Payload(n)))); problem != "" {
			return thrown(n, problem)
		}
	}
	switch {
	case bad > 0:
		return thrown(min(bad, last), "SyntaxError")
	case m.Restarted && stream.started:
		return thrown(last, secondStart)
	case !stream.started:
		return thrown(last, "request ended without sending any chunks")
	case !stream.stopped:
		return thrown(last, m.Rules.WithoutEnd)
	}
	var o Outcome
	for _, b := range stream.content {
		if b.assembled() || b.kind == "mcp_tool_use" {
			o.Calls = append(o.Calls, b.call())
		}
	}
	return o
}

// add returns what the SDK throws at an event, or "".
func (s *messageStream) add(e jsonscan.Value) (problem string) {
	switch kind := e.Get("type").Str(); {
	case kind == "error":
		return cmp.Or(e.Get("error").Get("message").Str(), string(e.Raw()))
	case kind == "message_start" && s.started:
		return secondStart
	case kind == "message_start":
		s.started = true
		for whole := range e.Get("message").Get("content").Items() {
			s.content = append(s.content, newBlock(whole))
		}
	case !s.started:
	case kind == "content_block_start":
		s.content = append(s.content, newBlock(e.Get("content_block")))
	case kind == "content_block_delta" && len(s.content) == 0:
		return undefinedType
	case kind == "content_block_delta":
		if b, delta := s.blockOf(e), e.Get("delta"); b != nil && b.assembled() &&
			delta.Get("type").Is("input_json_delta") {
			b.buffer, b.buffered = appendAsString(b.buffer, delta.Get("partial_json")), true
		}
	case kind == "content_block_stop":
		if b := s.blockOf(e); b != nil && b.stops < maxStops {
			b.stops++
			return b.call().Error
		}
	case kind == "message_delta" && !e.Get("usage").Set():
		return "Cannot read properties of undefined (reading 'output_tokens')"
	case kind == "message_stop":
		s.stopped = true
	}
	return ""
}

func (s *messageStream) blockOf(e jsonscan.Value) *sdkBlock {
	if index, isInteger := e.Get("index").Int(); isInteger && index >= 0 && index < len(s.content) {
		return s.content[index]
	}
	return nil
}

func newBlock(v jsonscan.Value) *sdkBlock {
	call := Call{ID: v.Get("id").Str(), Name: v.Get("name").Str(), Text: slices.Clone(v.Get("input").Raw())}
	return &sdkBlock{Call: call, kind: v.Get("type").Str()}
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
