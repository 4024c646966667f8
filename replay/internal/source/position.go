package source

import (
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// lineEnd remembers its answer, since one line may hold every event.
func (r *reader) lineEnd(at int) int {
	if r.lineEndAt <= at {
		r.lineEndAt = jsonscan.LineEnd(r.text, at)
	}
	return r.lineEndAt
}

func (r *reader) nextLine(end int) {
	r.pos = nextLine(r.text, end)
	if r.exact {
		r.line++
	}
	r.startLine()
}

func (r *reader) startLine() {
	r.lineStart, r.hadEvent = r.pos, false
	r.followMarks(r.pos)
}

// moveTo steps over a payload that may take several lines.
func (r *reader) moveTo(end int, multiline bool) {
	if multiline && r.exact {
		r.line += countLines(r.text[r.pos:end])
	}
	r.pos = end
}

func (r *reader) followMarks(at int) {
	for ; len(r.marks) > 0 && r.marks[0].offset <= at; r.marks = r.marks[1:] {
		r.line, r.markTime, r.lastEnd = r.marks[0].line, r.marks[0].time, 0
		if r.exact && (len(r.marks) == 1 || r.marks[1].offset > at) {
			r.line += countLines(r.text[r.marks[0].offset:at])
		}
	}
}

// dropColours goes on in a copy of the text without terminal escapes. Waiting
// for the first one spares clean captures a pass.
func (r *reader) dropColours() {
	r.store.Recognise("terminal colours")
	for i := range r.marks {
		r.marks[i].offset -= r.pos
	}
	r.text, r.marks = stripColours(r.text[r.pos:], r.marks)
	r.base = r.store.Add(r.text).Start
	if r.lineStart != r.pos {
		r.lineStart = -1
	} else {
		r.lineStart = 0
	}
	r.pos, r.lastEnd, r.lineEndAt = 0, 0, 0
}
