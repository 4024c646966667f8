package source

import (
	"bytes"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
)

// candidate is a place in a line where a payload may start.
type candidate struct {
	from   int // start of the line, or end of the payload before
	marker int // offset of a data: before it, or -1
	at     int
}

func (r *reader) marked(c candidate) bool {
	const maxBlanks = 64
	return c.marker >= 0 && c.at-c.marker < maxBlanks && skipBlanks(r.text, c.marker+len("data:")) == c.at
}

// begin describes the frame that would start at c.
func (r *reader) begin(c candidate) {
	marginEnd, flags := c.at, Flags(0)
	if r.marked(c) {
		marginEnd, flags = c.marker, Marked
		if r.hadEvent && r.frame.Flags&Marked != 0 {
			flags |= Glued
		}
	}
	r.followMarks(c.at)
	const maxTries = 8 // a line full of braces must not be read again for each
	if r.tries++; c.from == r.lineStart && r.tries <= maxTries {
		r.readMargin(r.text[c.from:marginEnd])
		if n := len(r.margin); n > 0 && r.margin[n-1] == '\t' && r.labels.time == 0 {
			r.readTimeColumn(c.at)
		}
	} else if r.markTime != 0 {
		r.labels.time = r.markTime
	}
	r.frame = Frame{Span: r.span(c.at, c.at), Line: int32(r.line), Flags: flags, Time: r.labels.time, Stream: r.labels.stream, Hint: r.labels.hint}
	if flags != 0 {
		r.frame.Name = r.names.get(r.frame.Stream)
	}
	if flags == Marked && r.frame.Name == 0 && (r.lastEvent == nil || r.trailingName > 0) {
		r.readTrailingName(c.at)
	}
}

// readTimeColumn takes the time that ends a row of Chrome's EventStream tab.
func (r *reader) readTimeColumn(at int) {
	row := bytes.TrimSpace(r.text[at:r.lineEnd(at)])
	if last := row[bytes.LastIndexByte(row, '\t')+1:]; isTime(last) {
		time, _, _ := findTime(last)
		r.labels.time = r.clock.follow(time)
		r.lastEnd = 0
	}
}

// object reads what starts with a brace: as JSON, as JSON broken over lines,
// or as a printed Python or JavaScript value.
func (r *reader) object(c candidate) bool {
	if r.overBudget(c.at) {
		return false
	}
	r.begin(c)
	if r.quoted.empty() && !r.lacksMarker(c) && r.lastForm != asPrinted {
		if end := r.sink.Repeat(&r.frame, r.text, c.at); end > 0 {
			r.events++
			r.accept(c, end, r.frame.Flags&Multiline != 0, asJSON)
			return true
		}
	}
	value := r.doc.ParseAt(r.text, c.at)
	stop := r.doc.Scanner.Pos()
	if value.Exists() {
		if r.frame.Flags |= InPlace; r.doc.Scanner.Multiline() {
			r.frame.Flags |= Multiline
		}
		r.deliver(c, value, stop, r.doc.Scanner.Multiline(), asJSON)
		return true
	}
	r.wasted += stop - c.at
	switch {
	case r.doc.Scanner.TooDeep():
		r.err = refusal.ErrTooDeep
		return true
	case byteAt(r.text, stop) == escape:
		r.dropColours()
		return true
	}
	stoppedShort := stop >= r.lineEnd(c.at) || !r.doc.Scanner.Failed()
	if stoppedShort || r.doc.Scanner.InToken() {
		if joined, end := r.rejoin(c); joined != nil {
			r.deliver(c, r.doc.Parse(joined), end, true, asJSON)
			return true
		}
	}
	return r.printed(c, false) || r.broken(c, stoppedShort)
}

// overBudget keeps time linear where every brace starts a long failed attempt.
func (r *reader) overBudget(at int) bool { return r.wasted > 16*at+4*len(r.text)+1<<16 }

// printed reads a Python or JavaScript literal. With fields set, it is
// pydantic's bare "name=value name=value" form.
func (r *reader) printed(c candidate, fields bool) bool {
	isObject := r.text[c.at] == '{'
	if !isObject {
		if r.overBudget(c.at) || !fields && !startsConstructor(r.text, c.at) {
			return false
		}
		r.begin(c)
	}
	l := &r.literal
	ok := l.read(r.text, c.at, r.margin, fields, r.frame.Flags&Marked != 0)
	var value jsonscan.Value
	if ok {
		value = r.doc.Parse(l.json)
		r.doc.Hide(l.hidden)
	}
	if !value.Exists() || fields && !r.sink.Knows(value, 0) {
		r.wasted += l.pos - c.at
		if byteAt(r.text, l.pos) == escape {
			r.dropColours()
			return true
		}
		return !isObject && !fields && r.broken(c, false)
	}
	if l.wrapped {
		r.frame.Flags |= Split
	}
	if l.shallow {
		r.frame.Flags |= Shallow
	}
	if string(l.json) == "null" && r.standsLikeEvent(c) {
		r.damage(Elided, c.at, l.pos)
		r.moveTo(l.pos, true)
		return true
	}
	r.deliver(c, value, l.pos, true, asPrinted)
	return true
}

// deliver hands over a value as an event, as a log line around events, or as
// neither.
func (r *reader) deliver(c candidate, value jsonscan.Value, end int, multiline bool, form forms) {
	switch {
	case r.isRemark(c, value, form):
		r.skipValue(c.from, end)
		return
	case r.offer(value, r.frame.Flags):
	case !r.sink.Stray(value) && r.unwrap(value):
		form, r.lastEnd = asLog, 0
	case r.standsLikeEvent(c) && r.seen&asLog == 0 && !r.lacksMarker(c) && r.offerUnknown(value):
	case r.isInMargin(c, end):
		r.marginEnd = end
		return
	default:
		r.skipValue(c.from, end)
		return
	}
	r.accept(c, end, multiline, form)
}

func (r *reader) lacksMarker(c candidate) bool { return r.lastMarked && !r.marked(c) }

// isRemark reports a value that passes for an event, but is the log's or the
// author's own: it is framed unlike the events, and says nothing new of the stream.
func (r *reader) isRemark(c candidate, value jsonscan.Value, form forms) bool {
	if r.lastEvent == nil || r.marked(c) && r.lastMarked {
		return false
	}
	unlike := Unlike{Margin: !r.standsLikeEvent(c), Framing: r.lacksMarker(c) || form != r.lastForm && r.lastForm != asLog}
	return unlike != Unlike{} && r.sink.Remark(value, unlike)
}

// isInMargin reports a short value near the start of a line that goes on.
func (r *reader) isInMargin(c candidate, end int) bool {
	const longestMargin = 400
	next := skipBlanks(r.text, end)
	return c.from == r.lineStart && end-c.from < longestMargin && !r.marked(c) && next < r.lineEnd(c.at) && r.text[next] != ','
}

// standsLikeEvent reports a candidate whose line starts as the events' lines do.
func (r *reader) standsLikeEvent(c candidate) bool {
	if r.content < 0 {
		start, whole := c.from, true
		if c.from == r.lineStart {
			start, whole = skipMargin(r.text, c.from, r.eventMargin)
		}
		if r.content = skipWhile(r.text, start, func(c byte) bool { return isBlank(c) || c == ',' || c == '[' }); !whole {
			r.content = len(r.text)
		}
	}
	return r.content == c.at || r.content == c.marker && r.marked(c)
}

func (r *reader) offer(value jsonscan.Value, flags Flags) bool {
	if (flags&InPlace == 0 || !r.quoted.empty()) && !r.sink.Knows(value, flags) {
		return false
	}
	r.flushQuoted()
	r.offered = r.placed(value, flags)
	if !r.sink.Event(&r.offered, value) {
		return false
	}
	r.events++
	return true
}

func (r *reader) offerUnknown(value jsonscan.Value) bool {
	frame := r.placed(value, r.frame.Flags)
	return r.sink.Unknown(&frame, value)
}

// placed returns the current frame with value as its payload.
func (r *reader) placed(value jsonscan.Value, flags Flags) Frame {
	frame := r.frame
	frame.Flags = flags
	if flags&InPlace != 0 {
		frame.Span = r.span(value.Span())
	} else {
		frame.Span = r.store.keep(value.Raw())
	}
	return frame
}

func (r *reader) done(c candidate) bool {
	end := c.at + len("[DONE]")
	if !r.marked(c) && !atLineEnd(r.text, skipBlanks(r.text, end)) && r.text[end] != '\t' {
		return false
	}
	r.flushQuoted()
	r.begin(c)
	r.frame.Span = r.span(c.at, end)
	if !r.sink.Done(&r.frame) {
		return false
	}
	r.names.set(r.frame.Stream, 0)
	r.pos, r.hadEvent, r.lastEnd = end, true, 0
	return true
}

func (r *reader) skipValue(from, end int) {
	for at := from; ; {
		lineEnd := min(end, jsonscan.LineEnd(r.text[:end], at))
		if lineEnd == end {
			r.skip(at, end)
			break
		}
		r.skip(at, lineEnd)
		r.nextLine(lineEnd)
		at = r.pos
	}
	r.pos = end
}
