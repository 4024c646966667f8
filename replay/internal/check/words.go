package check

import (
	"fmt"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

var text = fmt.Sprintf

func quote[T ~string | ~[]byte](value T) string { return phrase.Code(wtf8.Head(value, 80)) }

// around quotes the text near an offset.
func around(raw []byte, offset int) string {
	return phrase.Code(wtf8.Tail(raw[:offset], 24) + wtf8.Head(raw[offset:], 16))
}

// nameOf names a block in mid-sentence.
func nameOf(b *assembly.Block) string {
	switch {
	case b.Kind.IsCall() && b.Name != "":
		return quote(b.Name)
	case b.Kind.IsCall():
		return text("call %d", b.Call+1)
	}
	kind := [...]string{event.OtherBlock: "block", event.TextBlock: "text block", event.ThinkingBlock: "thinking block"}[b.Kind]
	if b.Indexed {
		return text("%s %d", kind, b.Index)
	}
	return "the " + kind
}

// subject names a block at the start of a sentence.
func subject(b *assembly.Block) string {
	name := nameOf(b)
	return strings.ToUpper(name[:1]) + name[1:]
}

func characters(b *assembly.Block) string { return phrase.Count(b.Length(), "character") }

// onLine is " on line 4", or nothing for a binary capture.
func onLine(line int) string {
	if line == 0 {
		return ""
	}
	return " on line " + phrase.Number(line)
}
