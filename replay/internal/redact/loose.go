package redact

import (
	"bytes"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/check"
)

var markers, keptWords = func() (markers, words []units) {
	for _, marker := range check.Markers {
		markers = append(markers, unitsOf([]byte(marker)))
		if marker[0] == '<' && marker[len(marker)-1] == '>' {
			markers = append(markers, unitsOf([]byte("</"+marker[1:])))
		}
	}
	for _, word := range bytes.Fields([]byte("true false null True False None")) {
		words = append(words, unitsOf(word))
	}
	return markers, words
}()

// wordAt returns the length of the one of words that stands at i, or 0.
func wordAt(text units, i int, words []units) int {
	for _, word := range words {
		if text[i] == word[0] && text.hasAt(i, word) {
			return len(word)
		}
	}
	return 0
}

// maskLoosely masks, in place, text whose grammar is unknown.
func maskLoosely(text units) units {
	for i := 0; i < len(text); i++ {
		unit, before := text[i], text.at(i-1)
		switch {
		case before == '\\' && unit == 'u':
			maskEscape(text[i+1 : min(i+5, len(text))])
			i += 4
		case before == '\\' && isOneOf(unit, "bfnrt/"), unit <= ' ', isOneOf(unit, "{}[]:,\"'\\`<>|"):
			i += max(0, wordAt(text, i, markers)-1)
		case isDigit(unit):
			text[i] = '1'
		case unit == '-' && isDigit(text.at(i+1)), unit == '.' && isDigit(before), before == '<' && unit == '/':
		default:
			if n := wordAt(text, i, keptWords); n > 0 && !isLetter(before) && !isLetter(text.at(i+n)) {
				i += n - 1
			} else if text[i] = blank(unit); endsInCutWord(text, i, unit) {
				return text
			}
		}
	}
	return text
}

// endsInCutWord restores a true, false or null that the text ends inside.
func endsInCutWord(text units, i int, unit uint16) bool {
	masked := text[i]
	text[i] = unit
	if len(text)-i < len("false") && (i == 0 || isOneOf(text[i-1], " :,[")) && slices.ContainsFunc(keptWords[:3], func(word units) bool { return word.hasAt(0, text[i:]) }) {
		return true
	}
	text[i] = masked
	return false
}
