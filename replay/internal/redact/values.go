package redact

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// numbering gives each distinct value the next free number among those of its size.
type numbering struct {
	known map[string]int
	next  map[int]int
}

func (n *numbering) of(value []byte, size int) int {
	if n.known == nil {
		n.known, n.next = map[string]int{}, map[int]int{}
	}
	number, known := n.known[string(value)]
	if !known {
		number = n.next[size]
		n.known[string(value)], n.next[size] = number, number+1
	}
	return number
}

// masker masks strings and numbers, the same way wherever they stand.
type masker struct {
	strings, integers, fractions numbering
	slots                        []int
}

const symbols = "xyzabcdefghijklmnopqrstuvwABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// maskString masks, in place, the inside of a JSON string. Escapes stay escapes.
func (m *masker) maskString(inside units, value []byte) {
	m.slots = m.slots[:0] // the last unit of each character that can take a symbol
	for i := 0; i < len(inside); i++ {
		switch {
		case inside[i] != '\\':
			if inside[i] = blank(inside[i]); inside[i] == 'x' || inside[i] == 0xDC65 {
				m.slots = append(m.slots, i)
			}
		case inside.at(i+1) == 'u':
			if mask := maskEscape(inside[i+2 : min(i+6, len(inside))]); mask == 'x' || mask == 0xDC65 {
				m.slots = append(m.slots, -(i + 2))
			}
			i += 5
		default:
			i++
		}
	}
	for number, s := m.strings.of(value, len(m.slots)), len(m.slots)-1; number > 0 && s >= 0; number, s = number/len(symbols), s-1 {
		digit := number % len(symbols)
		symbol, slot := uint16(symbols[digit]), m.slots[s]
		if slot >= 0 && inside[slot] != 'x' || slot < 0 && inside[-slot] != '0' {
			symbol = 0xDC65 + uint16(digit)
		}
		if slot >= 0 {
			inside[slot] = symbol
		} else {
			writeHex(inside[-slot:-slot+4], symbol)
		}
	}
}

// maskEscape masks the hex digits of a \u escape, which may be cut short.
func maskEscape(digits units) uint16 {
	code, err := strconv.ParseUint(string(digits.appendTo(nil)), 16, 16)
	if err != nil || len(digits) < 4 {
		for i := range digits {
			if isHex(digits[i]) {
				digits[i] = '0'
			} else if digits[i] != '"' {
				digits[i] = 'x'
			}
		}
		return 0
	}
	mask := blank(uint16(code))
	if code < ' ' {
		mask = uint16(code) // as its short escape would stay
	}
	writeHex(digits, mask)
	return mask
}

func writeHex(digits units, code uint16) { copy(digits, unitsOf(fmt.Appendf(nil, "%04x", code))) }

// maskQuoted appends the mask of a JSON string token.
func (m *masker) maskQuoted(dst []byte, v jsonscan.Value) []byte {
	quoted := v.Raw()
	inside := unitsOf(quoted[1 : len(quoted)-1])
	m.maskString(inside, v.Text())
	return append(inside.appendTo(append(dst, '"')), '"')
}

// maskNumber keeps the sign, point, exponent and trailing zeros of a fraction,
// so that 2.50 still equals 2.5.
func (m *masker) maskNumber(number []byte) []byte {
	masked := bytes.Clone(number)
	mantissa := bytes.TrimPrefix(masked, []byte("-"))
	if e := bytes.IndexAny(mantissa, "eE"); e >= 0 {
		const longestExponent = 3 // anything longer is an id that only looks like a number
		if exponent := bytes.TrimLeft(mantissa[e+1:], "+-"); len(exponent) > longestExponent {
			writeDigits(exponent, m.integers.of(exponent, len(exponent)))
		}
		mantissa = mantissa[:e]
	}
	integer, fraction, _ := bytes.Cut(mantissa, []byte("."))
	fraction = bytes.TrimRight(fraction, "0")
	if len(integer) > 0 {
		count := m.integers.of(integer, len(integer))
		lead := writeDigits(integer[1:], count)
		integer[0] = '0' + byte((1+lead)%10)
	}
	if last := len(fraction) - 1; last >= 0 {
		count := m.fractions.of(fraction, len(fraction))
		writeDigits(fraction[:last], count/9)
		fraction[last] = '1' + byte(count%9)
	}
	return masked
}

// writeDigits writes count's last digits, and returns what did not fit.
func writeDigits(digits []byte, count int) int {
	for i := len(digits) - 1; i >= 0; i-- {
		digits[i], count = '0'+byte(count%10), count/10
	}
	return count
}
