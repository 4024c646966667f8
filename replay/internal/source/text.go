package source

import (
	"bytes"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// passage is text to be framed, with the way back to the user's lines.
type passage struct {
	text  []byte
	line  int  // of its first byte
	exact bool // its line breaks are the user's line breaks
	marks []mark
	depth int // how many string literals it was found in

	stream, hint string
}

// mark ties an offset in decoded text to the line and time that it came from.
type mark struct {
	offset int
	line   int
	time   float64
}

func isBreak(c byte) bool  { return c == '\n' || c == '\r' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' }

// byteAt returns 0 outside the text.
func byteAt(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func hasAt(text []byte, i int, word string) bool {
	return i >= 0 && i+len(word) <= len(text) && string(text[i:i+len(word)]) == word
}

func equalFold(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}

func skipWhile(text []byte, i int, keep func(byte) bool) int {
	for i < len(text) && keep(text[i]) {
		i++
	}
	return i
}

func skipBlanks(text []byte, i int) int { return skipWhile(text, i, isBlank) }

func atLineEnd(text []byte, i int) bool { return i >= len(text) || isBreak(text[i]) }

// nextLine steps over the line break at end.
func nextLine(text []byte, end int) int {
	if hasAt(text, end, "\r\n") {
		return end + 2
	}
	return min(end+1, len(text))
}

func countLines(text []byte) int {
	lines := 0
	for at := jsonscan.LineEnd(text, 0); at < len(text); at = jsonscan.LineEnd(text, nextLine(text, at)) {
		lines++
	}
	return lines
}

// lineCounter gives the lines of offsets that lie near each other.
type lineCounter struct {
	text        []byte
	at, crossed int
}

func (c *lineCounter) lineOf(offset int) int {
	if offset > c.at {
		c.crossed += countLines(c.text[c.at:offset])
	} else {
		c.crossed -= countLines(c.text[offset:c.at])
	}
	c.at = offset
	return c.crossed + 1
}

// stripColours removes terminal escape sequences, and moves marks along.
func stripColours(text []byte, marks []mark) ([]byte, []mark) {
	plain, moved := make([]byte, 0, len(text)), make([]mark, 0, len(marks))
	for at := 0; at < len(text); {
		end := len(text)
		if found := bytes.IndexByte(text[at:], escape); found >= 0 {
			end = at + found
		}
		for ; len(marks) > 0 && marks[0].offset <= end; marks = marks[1:] {
			m := marks[0]
			m.offset = len(plain) + max(0, m.offset-at)
			moved = append(moved, m)
		}
		plain = append(plain, text[at:end]...)
		at = colourEnd(text, end)
	}
	return plain, moved
}

const escape = 0x1B

// colourEnd steps over an ECMA-48 control sequence: ESC [ parameters, final byte.
func colourEnd(text []byte, at int) int {
	if byteAt(text, at+1) != '[' {
		return at + 1
	}
	end := skipWhile(text, at+2, func(c byte) bool { return c >= ' ' && c < '@' })
	if atLineEnd(text, end) {
		return end
	}
	return end + 1
}

// LineAt returns the line of an offset, from 1.
func LineAt(text []byte, offset int) int { return countLines(text[:offset]) + 1 }
