package source

import (
	"strconv"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// dechunk removes the size lines of HTTP's chunked encoding, which may fall
// anywhere, even inside a word.
func (r *run) dechunk(p passage) passage {
	if len(p.marks) > 0 || !startsChunked(p.text) {
		return p
	}
	r.store.Recognise("chunk sizes")
	lines := lineCounter{text: p.text}
	joined := p
	joined.text = make([]byte, 0, len(p.text))
	var finder chunkFinder
	for at := 0; at < len(p.text); {
		start, end, isChunk := finder.chunkAt(p.text, at)
		if size, after, isSize := sizeLine(p.text, at); !isChunk && isSize && after+size >= len(p.text)-1 {
			start, end, isChunk = after, len(p.text), true // the capture ends in this chunk
		}
		next := nextLine(p.text, end)
		if !isChunk {
			start, end = at, nextLine(p.text, jsonscan.LineEnd(p.text, at))
			next = end
		}
		if p.exact {
			joined.marks = append(joined.marks, mark{offset: len(joined.text), line: p.line - 1 + lines.lineOf(start)})
		}
		joined.text = append(joined.text, p.text[start:end]...)
		at = next
	}
	return joined
}

// startsChunked looks for a first chunk among the lines that headers may take.
func startsChunked(text []byte) bool {
	var finder chunkFinder
	head := text[:min(len(text), 8<<10)]
	for at := 0; at < len(head); at = nextLine(head, jsonscan.LineEnd(head, at)) {
		if start, end, isChunk := finder.chunkAt(text, at); isChunk && end > start {
			return true
		}
	}
	return false
}

// chunkFinder gives up on text whose sizes are mostly wrong, to stay linear.
type chunkFinder struct{ wasted int }

// chunkAt finds the data of the chunk whose size line starts at offset at.
// A paste may have changed the line ends, so a break may count one byte or two.
func (f *chunkFinder) chunkAt(text []byte, at int) (start, end int, ok bool) {
	size, start, ok := sizeLine(text, at)
	if !ok || size == 0 || f.wasted > at+1<<20 {
		return start, start - 1, false
	}
	for _, breakSize := range []int{0, 1, 2} {
		left := size
		for end = start; left > 0 && end < len(text); {
			step := min(left, jsonscan.LineEnd(text[:min(len(text), end+left)], end)-end)
			cost := step
			if step == 0 {
				step = nextLine(text, end) - end
				cost = breakSize
				if breakSize == 0 {
					step, cost = 1, 1
				}
			}
			end, left = end+step, left-cost
		}
		if _, _, followed := sizeLine(text, nextLine(text, end)); left == 0 && atLineEnd(text, end) && (followed || nextLine(text, end) == len(text)) {
			return start, end, true
		}
	}
	f.wasted += size
	return start, start, false
}

func sizeLine(text []byte, at int) (size, next int, ok bool) {
	const maxDigits = 4 // a failed guess then costs little
	end := skipWhile(text[:min(len(text), at+2*maxDigits)], at, func(c byte) bool { return isDigit(c) || c|0x20-'a' < 6 })
	if end == at || !atLineEnd(text, end) {
		return 0, 0, false
	}
	n, err := strconv.ParseUint(string(text[at:end]), 16, 4*maxDigits+1)
	return int(n), nextLine(text, end), err == nil
}
