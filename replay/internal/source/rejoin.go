package source

import (
	"bytes"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// continuation returns where the content of a payload's further line starts,
// and whether the line has a data: marker of its own.
func continuation(text []byte, lineStart int, margin []byte) (at int, marked bool) {
	at, _ = skipMargin(text, lineStart, bytes.TrimRight(margin, "[, \t"))
	marker := skipBlanks(text, at)
	if !hasAt(text, marker, "data:") {
		return at, false
	}
	if at = marker + len("data:"); byteAt(text, at) == ' ' {
		at++
	}
	return at, true
}

// rejoin gathers JSON from the lines that follow. Multi-line data: is legal;
// a break inside a token, or across frames, is flagged as a split.
func (r *reader) rejoin(c candidate) (joined []byte, end int) {
	var scanner jsonscan.Scanner
	at, split, frameEnded := c.at, false, false
	for joined = r.scratch[:0]; at < len(r.text); {
		lineEnd := jsonscan.LineEnd(r.text, at)
		before := len(joined)
		joined = append(joined, r.text[at:lineEnd]...)
		if scanner.Scan(joined) {
			if split {
				r.frame.Flags |= Split
			}
			r.scratch = joined
			return joined[:scanner.Pos()], at + scanner.Pos() - before
		}
		if scanner.Failed() {
			break
		}
		for marked := false; lineEnd < len(r.text); lineEnd = jsonscan.LineEnd(r.text, at) {
			at, marked = continuation(r.text, nextLine(r.text, lineEnd), r.margin)
			if first := skipBlanks(r.text, at); marked || !atLineEnd(r.text, first) && !hasAt(r.text, first, "event:") && !(r.marked(c) && isSSEAside(r.text, first)) {
				split = split || marked && frameEnded || splitsToken(&scanner, byteAt(r.text, at))
				break
			}
			frameEnded = frameEnded || atLineEnd(r.text, skipBlanks(r.text, at))
		}
		if lineEnd == len(r.text) {
			break
		}
	}
	r.wasted += len(joined)
	r.scratch = joined
	return nil, 0
}

func splitsToken(scanner *jsonscan.Scanner, next byte) bool {
	if scanner.State() == jsonscan.InNumber {
		return isDigit(next) || next == '.'
	}
	return scanner.InToken()
}

// broken reports a payload that cannot be read, if it was meant as an event.
func (r *reader) broken(c candidate, stoppedShort bool) bool {
	rest := r.text[c.at:r.lineEnd(c.at)]
	shared := min(len(rest), len(r.lastEvent), len(`{"type"`))
	likeLast := shared > 0 && bytes.Equal(rest[:shared], r.lastEvent[:shared])
	if r.lastEvent == nil {
		likeLast = r.sink.Resembles(rest)
	}
	if !r.standsLikeEvent(c) && (r.lastEvent != nil || !r.marked(c)) || !likeLast && !r.marked(c) {
		return false
	}
	end := r.brokenEnd(c)
	kind, reached := Unreadable, r.literal.pos
	switch last := bytes.TrimSpace(r.text[c.at:end]); {
	case endsInEllipsis(last):
		kind = Elided
	case stoppedShort && end == r.lineEnd(c.at), reached >= c.at+len(last), end == len(r.text) && reached+len(`\u000`) >= end:
		kind = Unfinished
	}
	r.damage(kind, c.at, end)
	r.moveTo(end, true)
	return true
}

// brokenEnd finds the end of an unreadable payload, so that the objects inside
// it are not taken for events.
func (r *reader) brokenEnd(c candidate) int {
	end := r.lineEnd(c.at)
	if glued := bytes.Index(r.text[c.at:end], []byte(`data: {"`)); glued >= 0 {
		return c.at + glued
	}
	own, _ := skipMargin(r.text, c.from, bytes.TrimRight(r.margin, "[, \t"))
	indent := skipBlanks(r.text, own) - own
	for lineEnd := end; lineEnd < len(r.text); {
		at, marked := continuation(r.text, nextLine(r.text, lineEnd), r.margin)
		first := skipBlanks(r.text, at)
		lineEnd = jsonscan.LineEnd(r.text, at)
		switch opener := byteAt(r.text, first); {
		case first == lineEnd:
		case marked && (opener == '{' && first == at || hasAt(r.text, first, "[DONE]")), !marked && first-at <= indent && opener != '}' && opener != ')':
			return end
		default:
			end = lineEnd
		}
	}
	return end
}
