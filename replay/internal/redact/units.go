package redact

import (
	"unicode/utf16"

	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// units is text as UTF-16. Masks are made unit for unit, so that every length
// and fragment boundary stays where it was.
type units []uint16

func unitsOf(text []byte) units {
	out := make(units, 0, len(text))
	for at := 0; at < len(text); {
		r, size := rune(text[at]), 1
		if r >= 0x80 {
			r, size = wtf8.DecodeUnit(text[at:])
		}
		if at += size; r > 0xFFFF {
			out = utf16.AppendRune(out, r)
		} else {
			out = append(out, uint16(r))
		}
	}
	return out
}

func (u units) appendTo(dst []byte) []byte {
	start := len(dst)
	for _, unit := range u {
		dst = wtf8.AppendRune(dst, rune(unit))
	}
	return append(dst[:start], wtf8.Join(dst[start:])...)
}

// at returns 0 outside the text.
func (u units) at(i int) uint16 {
	if i < 0 || i >= len(u) {
		return 0
	}
	return u[i]
}

func (u units) hasAt(i int, word units) bool {
	for n, unit := range word {
		if u.at(i+n) != unit {
			return false
		}
	}
	return true
}

func isOneOf(unit uint16, set string) bool {
	for i := range len(set) {
		if uint16(set[i]) == unit {
			return true
		}
	}
	return false
}

func isDigit(unit uint16) bool  { return unit-'0' < 10 }
func isLetter(unit uint16) bool { return unit|0x20-'a' < 26 }
func isHex(unit uint16) bool    { return isDigit(unit) || unit|0x20-'a' < 6 }

// blank is the mask of one unit. Surrogate halves stay halves, and U+FFFD
// stays itself, since those are faults.
func blank(unit uint16) uint16 {
	switch {
	case unit == 0xFFFD:
		return unit
	case unit&0xFC00 == 0xD800:
		return 0xD835
	case unit&0xFC00 == 0xDC00:
		return 0xDC65 // with the half above, a mathematical x
	}
	return 'x'
}
