package dialect

import (
	"regexp"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Stray is a value that people paste in place of a stream.
type Stray uint8

// The strays that can be named.
const (
	NotStray Stray = iota
	Aside
	Request
	ErrorBody
	WholeResponse
)

// StrayOf names a value that is no event and holds none.
func StrayOf(v value) Stray {
	isList := func(key string) bool { return v.Get(key).Kind() == jsonscan.Array }
	switch {
	case v.Get("choices").First().Get("message").Exists(),
		v.Get("role").Is("assistant") && isList("content"),
		v.Get("object").Is("response"), v.Get("object").Is("interaction"),
		v.Get("output").Get("message").Exists() && v.Get("stopReason").Exists(),
		v.Get("message").Get("role").Exists() && v.Get("finish_reason").Exists(),
		v.Get("candidates").First().Get("content").Exists():
		return WholeResponse
	case either(v, "model", "modelId").Exists() && (isList("messages") || v.Get("input").Exists()),
		v.Get("messages").First().Get("role").Exists() && (v.Get("tools").Exists() || v.Get("toolConfig").Exists() || v.Get("max_tokens").Exists()),
		v.Get("contents").First().Get("parts").Exists():
		return Request
	case IsFailure(v):
		return ErrorBody
	case isClaudeCodeAside(v):
		return Aside
	}
	return NotStray
}

var eventHead = regexp.MustCompile(`["'](choices|candidates|contentBlockIndex|content_block|sequence_number|toolCallId)["']|^\{\s*.id.:\s*.chatcmpl|` +
	`^\{\s*.type.:\s*.(message[_-]|content_block_|response\.)`)

// Resembles reports whether text that does not parse starts as some event does.
func Resembles(text []byte) bool { return eventHead.Match(text[:min(len(text), 400)]) }
