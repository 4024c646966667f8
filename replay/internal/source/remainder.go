package source

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// remainder handles text up to the end of a line in which no payload was found.
func (r *reader) remainder(from, marker, end int) {
	start := from
	if from == r.lineStart {
		start, _ = skipMargin(r.text, from, r.eventMargin)
	}
	start = skipBlanks(r.text, start)
	rest, marked := r.text[start:end], marker == start
	if marked {
		rest = rest[len("data:"):]
	}
	rest = bytes.TrimSpace(rest)
	switch {
	case !marked && len(bytes.Trim(rest, "[], \t>")) == 0, len(rest) == 0 && end < len(r.text):
	case r.hadEvent && !marked && isTime(rest):
	case isElision(rest, r.hadEvent):
		r.damage(Elided, start, end)
	case marked && end == len(r.text) && len(rest) < len("[DONE]"):
		r.damage(Unfinished, start, end)
	case marked && r.offerNamedText(candidate{from, marker, skipBlanks(r.text, start+len("data:"))}, rest):
	case marked:
		r.damage(Unreadable, skipBlanks(r.text, start+len("data:")), end)
	case end == len(r.text) && r.frame.Flags&Marked != 0 && isStartOfField(rest):
		r.damage(Unfinished, start, end)
	default:
		if r.skip(from, end); hasAt(rest, 0, "```") {
			r.hint = strconv.Itoa(r.line) // another fence may hold another response
		}
	}
	r.nextLine(end)
}

// offerNamedText hands over data that is no JSON, where the frame's name says what it is.
func (r *reader) offerNamedText(c candidate, data []byte) bool {
	r.begin(c)
	if name := r.store.Name(r.frame.Name); name != "error" && name != "ping" {
		return false
	}
	r.names.set(r.frame.Stream, 0)
	r.lastEnd = 0
	return r.offerUnknown(r.inner.Parse(append(wtf8.AppendQuoted([]byte(`{"message":`), data), '}')))
}

func isStartOfField(text []byte) bool {
	return len(text) <= len("event:") && slices.ContainsFunc([]string{"data:", "event:"}, func(field string) bool { return strings.HasPrefix(field, string(text)) })
}

func isTime(text []byte) bool {
	_, start, end := findTime(text)
	return start == 0 && end > 0 && len(text)-end <= len("+00:00")
}
