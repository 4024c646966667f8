package source

import (
	"bytes"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// reader finds the payload in each line of a passage. SSE, JSON Lines, arrays,
// logs and prose are all the same to it: margin, marker, payload, remainder.
type reader struct {
	*run
	passage
	base int32 // the text's address in the store
	pos  int

	lineStart    int
	first        int  // the segment's first byte that is no blank
	tries        int  // candidates in this segment
	content      int  // where the segment goes on after the usual margin; -1 until asked
	marginEnd    int  // of a value that belongs to the margin, such as a logger's context
	hadEvent     bool // on this line
	markTime     float64
	margin       []byte
	labels       labels
	clock        clock
	names        pendingNames
	nameLine     Frame
	trailingName int // offset of an event: line that the frame before it has claimed

	frame       Frame
	offered     Frame  // frame, with a payload's span; a field so that it is not allocated each time
	eventMargin []byte // of the latest event
	lastEvent   []byte // and its text
	lastEnd     int    // where it ended; 0 once anything but framing has followed
	lastLine    int
	lastForm    forms
	lastMarked  bool

	doc, inner           jsonscan.Doc
	literal              literal
	quoted               quotedRuns
	scratch              []byte
	lastHint, lastStream string
	wasted               int // bytes scanned in attempts that failed
	lineEndAt            int
	seen                 forms
}

func (r *run) readText(p passage) {
	p = r.dechunk(p)
	rd := &reader{run: r, passage: p, base: r.store.Add(p.text).Start}
	rd.startLine()
	for rd.pos < len(rd.text) && !r.stopped() {
		rd.segment()
	}
	rd.flushQuoted()
	// A name with no blank line after it was waiting for its data.
	if rd.names.any() && rd.nameLine.Span.End > rd.frame.Span.End && countLines(rd.text[max(0, rd.nameLine.Span.End-rd.base):]) < 2 {
		r.sink.Damage(Damage{rd.nameLine, Unfinished})
	}
}

var notable = [256]bool{'\n': true, '\r': true, escape: true, ':': true, '{': true, '[': true, '(': true, '=': true, '"': true, '\'': true}

// segment reads from the start of a line, or the end of a payload, through the
// next payload or line break.
func (r *reader) segment() {
	text, from := r.text, r.pos
	if r.first = skipBlanks(text, from); from == r.lineStart && isSSEAside(text, r.first) {
		r.nextLine(r.lineEnd(r.first))
		return
	}
	marker, triedFields := -1, false
	r.tries, r.content = 0, -1
	for i := from; ; i++ {
		for i < len(text) && !notable[text[i]] {
			i++
		}
		if atLineEnd(text, i) {
			r.remainder(from, marker, i)
			return
		}
		c := candidate{from: from, marker: marker, at: i}
		taken := false
		switch text[i] {
		case escape:
			r.dropColours()
			return
		case ':':
			if endsWord(text, i, "data") && (marker < 0 || byteAt(text, skipBlanks(text, i+1)) == '{') {
				marker = i - len("data")
			}
			taken = endsWord(text, i, "event") && r.eventName(from, i)
		case '{':
			taken = r.object(c)
		case '[':
			taken = hasAt(text, i, "[DONE]") && r.done(c)
		case '(':
			c.at = wordStart(text, from, i)
			taken = c.at < i && r.printed(c, false)
		case '=':
			if c.at = wordStart(text, from, i); !triedFields && c.at < i && startsPythonValue(text, i+1) {
				triedFields = true
				taken = r.printed(c, true)
			}
		default:
			taken = r.quotedText(c)
		}
		if taken && r.marginEnd == 0 {
			return
		}
		i, r.marginEnd = max(i, r.marginEnd-1), 0
	}
}

// isSSEAside reports a comment, or a field that carries no data.
func isSSEAside(text []byte, at int) bool {
	if hasAt(text, at, "id:") {
		rest := text[at:jsonscan.LineEnd(text, at)]
		return !bytes.Contains(rest, []byte("{"))
	}
	return byteAt(text, at) == ':' && !hasAt(text, at, "::") || hasAt(text, at, "retry:")
}

func endsWord(text []byte, end int, word string) bool {
	start := end - len(word)
	return start >= 0 && text[start] == word[0] && hasAt(text, start, word) && !isWord(byteAt(text, start-1))
}

func wordStart(text []byte, from, end int) int {
	for end > from && isWord(text[end-1]) {
		end--
	}
	return end
}

func (r *reader) span(start, end int) Span { return Span{r.base + int32(start), r.base + int32(end)} }

func (r *reader) skip(start, end int) {
	r.store.skip(r.line, r.span(start, end))
	r.lastEnd = 0
}

func (r *reader) damage(kind DamageKind, start, end int) {
	r.flushQuoted()
	frame := Frame{Span: r.span(start, end), Line: int32(r.line), Stream: r.labels.stream}
	if kind != Elided {
		r.names.set(frame.Stream, 0)
	}
	r.sink.Damage(Damage{frame, kind})
	r.lastEnd = 0
}
