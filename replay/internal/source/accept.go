package source

import (
	"bytes"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// accept moves past an event, and on through all that repeat its framing.
func (r *reader) accept(c candidate, end int, multiline bool, form forms) {
	r.noteForms(c, form)
	if c.from == r.lineStart {
		r.eventMargin = bytes.TrimRight(r.margin, "[, \t")
	}
	if r.frame.Name != 0 {
		r.names.set(r.frame.Stream, 0)
	}
	r.lastEvent, r.lastForm, r.lastMarked = r.text[c.at:end], form, r.frame.Flags&Marked != 0
	gapStart, gapLines := r.lastEnd, r.line-r.lastLine
	r.moveTo(end, multiline)
	if gapStart > 0 && !multiline && r.frame.Flags&(Glued|Split) == 0 && r.quoted.empty() {
		r.repeat(gapStart, c.at-gapStart, gapLines)
	}
	r.hadEvent, r.lastEnd, r.lastLine = true, r.pos, r.line
}

// repeat is the fast path. Where the text between two events is byte for byte
// what it was before, it means what it meant before.
func (r *reader) repeat(gapStart, gap, gapLines int) {
	text, pos, frame := r.text, r.pos, &r.frame
	limit, last := len(text), 0
	if len(r.marks) > 0 {
		limit = r.marks[0].offset
	}
	for pos+gap < limit && jsonscan.CommonPrefix(text, gapStart, pos, gap) == gap {
		frame.Line += int32(gapLines)
		frame.Span.Start = r.base + int32(pos+gap)
		end := r.sink.Repeat(frame, text, pos+gap)
		if end == 0 {
			frame.Line -= int32(gapLines)
			break
		}
		last = pos + gap
		if frame.Flags&Multiline != 0 {
			r.pos, r.line, r.lastEvent = last, int(frame.Line), text[last:end]
			r.moveTo(end, true)
			return
		}
		pos = end
	}
	if r.pos, r.line = pos, int(frame.Line); last > 0 {
		r.lastEvent = text[last:pos]
	}
}
