package source

import (
	"bytes"
	"strconv"
	"unicode"

	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

var simpleEscapes = [256]byte{
	'n': '\n', 'r': '\r', 't': '\t', 'b': '\b', 'f': '\f', 'v': '\v', 'a': '\a', 'e': escape,
	'\\': '\\', '\'': '\'', '"': '"', '`': '`', '/': '/', '#': '#',
}

// readString appends the text of a Python, JavaScript, Ruby or Go string
// literal whose quote is at offset at. In a bytes literal, \x is one byte.
func readString(dst, text []byte, at int, isBytes bool) (decoded []byte, end int, closed bool) {
	quote := text[at : at+1]
	if byteAt(text, at+1) == quote[0] && byteAt(text, at+2) == quote[0] {
		quote = text[at : at+3]
	}
	return readInside(dst, text, at+len(quote), quote, isBytes)
}

func readInside(dst, text []byte, i int, quote []byte, isBytes bool) (decoded []byte, end int, closed bool) {
	for i < len(text) {
		plain := i
		for i < len(text) && text[i] != quote[0] && text[i] != '\\' && text[i] >= ' ' {
			i++
		}
		dst = append(dst, text[plain:i]...)
		switch c := byteAt(text, i); {
		case c == quote[0] && (len(quote) == 1 || bytes.HasPrefix(text[i:], quote)):
			return dst, i + len(quote), true
		case i == len(text), c == escape, isBreak(c) && len(quote) == 1:
			return dst, i, false
		case c == '\\' && len(text)-i < len(`\u0000`) && bytes.IndexByte(text[i+1:], quote[0]) < 0 && !isWholeEscape(text[i:]):
			return dst, len(text), false
		case c == '\\':
			dst, i = appendEscape(dst, text, i, isBytes)
		default:
			dst = append(dst, c)
			i++
		}
	}
	return dst, len(text), false
}

func isWholeEscape(text []byte) bool {
	_, end := appendEscape(nil, text, 0, true)
	return end > 1 && (text[1] != 'x' || end == len(`\x00`)) && text[1] != 'u'
}

func appendEscape(dst, text []byte, at int, isBytes bool) ([]byte, int) {
	letter := byteAt(text, at+1)
	if simple := simpleEscapes[letter]; simple != 0 {
		return append(dst, simple), at + 2
	}
	digits := 0
	switch letter {
	case 'x':
		digits = 2
	case 'u':
		digits = 4
	case 'U':
		digits = 8
	}
	end := min(at+2+digits, len(text))
	code, err := strconv.ParseUint(string(text[min(at+2, end):end]), 16, 32)
	switch {
	case err != nil || code > unicode.MaxRune:
		return append(dst, '\\'), at + 1
	case letter == 'x' && isBytes:
		return append(dst, byte(code)), end
	}
	return wtf8.AppendRune(dst, rune(code)), end
}

// Unquote returns the text of a string literal that is all of text.
func Unquote(text []byte) (inside []byte, ok bool) {
	if len(text) == 0 || text[0] != '"' && text[0] != '\'' {
		return nil, false
	}
	inside, end, closed := readString(nil, text, 0, false)
	return inside, closed && len(bytes.Trim(text[end:], ", \t\r\n")) == 0
}
