package source

import (
	"bytes"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// pendingNames are the event: lines that wait for their data, by stream. Most
// captures have one stream, which then needs no map.
type pendingNames struct {
	stream string
	name   uint16
	others map[string]uint16
}

func (p *pendingNames) turnTo(stream string) {
	if stream == p.stream {
		return
	}
	if p.name != 0 {
		if p.others == nil {
			p.others = map[string]uint16{}
		}
		p.others[p.stream] = p.name
	}
	p.stream, p.name = stream, p.others[stream]
	delete(p.others, stream)
}

func (p *pendingNames) get(stream string) uint16 {
	p.turnTo(stream)
	return p.name
}

func (p *pendingNames) set(stream string, name uint16) {
	p.turnTo(stream)
	p.name = name
}

func (p *pendingNames) any() bool { return p.name != 0 || len(p.others) > 0 }

// eventName reads an SSE event: line, whose colon is at offset colon.
func (r *reader) eventName(from, colon int) bool {
	if r.trailingName > 0 && r.trailingName == colon-len("event") {
		r.nextLine(r.lineEnd(colon))
		return true
	}
	start := skipBlanks(r.text, colon+1)
	end := skipWhile(r.text, start, func(c byte) bool { return isWord(c) || c == '.' || c == '-' })
	after := skipBlanks(r.text, end)
	opensLine := r.first == colon-len("event")
	if end == start || r.text[start] == '.' || !atLineEnd(r.text, after) && (after == end || !opensLine && !hasAt(r.text, after, "data:")) {
		return false
	}
	if from == r.lineStart {
		r.readMargin(r.text[from : colon-len("event")])
	}
	if _, sameMargin := skipMargin(r.text, from, r.eventMargin); atLineEnd(r.text, after) && !opensLine && r.lastEvent != nil && !sameMargin && r.labels.stream == "" {
		return false // prose or a log line that happens to say "event:"
	}
	r.names.set(r.labels.stream, r.store.intern(r.text[start:end]))
	r.nameLine = Frame{Span: r.span(colon-len("event"), end), Line: int32(r.line), Stream: r.labels.stream}
	r.pos = end
	if atLineEnd(r.text, after) {
		r.nextLine(after)
	}
	return true
}

// readTrailingName finds an event: line that follows its data, as SSE allows.
// It is the frame's own unless more data comes next.
func (r *reader) readTrailingName(at int) {
	start, _ := skipMargin(r.text, nextLine(r.text, r.lineEnd(at)), r.margin)
	if start = skipBlanks(r.text, start); !hasAt(r.text, start, "event:") {
		return
	}
	end := jsonscan.LineEnd(r.text, start)
	next, _ := skipMargin(r.text, nextLine(r.text, end), r.margin)
	if !hasAt(r.text, skipBlanks(r.text, next), "data:") {
		r.frame.Name = r.store.intern(bytes.TrimSpace(r.text[start+len("event:") : end]))
		r.trailingName, r.lastEnd = start, 0
	}
}
