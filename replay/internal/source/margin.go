package source

import (
	"bytes"
	"strings"
)

// A margin is what stands before a payload on its line: a log prefix, a line
// number, Markdown quoting.

// skipMargin steps over as much of margin as the line at offset at repeats.
// Words must match whole, but any number stands for any other.
func skipMargin(text []byte, at int, margin []byte) (after int, whole bool) {
	for m := skipBlanks(margin, 0); m < len(margin); m = skipBlanks(margin, m) {
		i := skipBlanks(text, at)
		for m < len(margin) && !isBlank(margin[m]) {
			switch {
			case isDigit(margin[m]) && isDigit(byteAt(text, i)):
				m, i = skipWhile(margin, m, isDigit), skipWhile(text, i, isDigit)
			case i < len(text) && margin[m] == text[i]:
				m, i = m+1, i+1
			default:
				return at, false
			}
		}
		if isWord(margin[m-1]) && isWord(byteAt(text, i)) {
			return at, false
		}
		if at = i; isBlank(byteAt(text, at)) {
			at++
		}
	}
	return at, true
}

// labels are what a margin, or the JSON log line around a payload, says of it.
type labels struct {
	time         float64
	stream, hint string
}

// readMargin takes the labels from the current line's margin.
func (r *reader) readMargin(margin []byte) {
	r.margin = margin
	r.labels = labels{r.markTime, r.stream, r.hint}
	if skipBlanks(margin, 0) == len(margin) {
		return
	}
	time, start, end := findTime(margin)
	if time != 0 {
		r.labels.time = r.clock.follow(time)
	}
	r.scratch = append(append(r.scratch[:0], margin[:start]...), margin[end:]...)
	if string(r.scratch) != r.lastHint {
		r.lastHint = string(r.scratch)
		r.lastStream = requestID(r.lastHint)
	}
	r.labels.hint = r.lastHint
	if r.lastStream != "" {
		r.labels.stream = r.lastStream
	}
}

// requestID finds an id that a log prefix labels as a request's: "[req 7]",
// "request_id=ab12", "req_01".
func requestID(prefix string) string {
	labelled := false
	for word := range strings.FieldsFuncSeq(prefix, func(c rune) bool { return c > 0x7F || !isWord(byte(c)) && c != '-' }) {
		switch {
		case isRequestLabel([]byte(word)):
			labelled = true
		case labelled && strings.EqualFold(word, "id"):
		case (labelled || strings.HasPrefix(word, "req_") || strings.HasPrefix(word, "req-")) &&
			(strings.ContainsAny(word, "0123456789") || len(word) == 1 || strings.Contains(prefix, "="+word)):
			return word
		default:
			labelled = false
		}
	}
	return ""
}

func isRequestLabel(word []byte) bool {
	if len(word) < 3 || len(word) > 16 || !bytes.ContainsAny(word[:1], "rRtTcCxX") {
		return false
	}
	var folded [16]byte
	n := 0
	for _, c := range word {
		if isLetter(c) || isDigit(c) {
			folded[n] = c | 0x20
			n++
		}
	}
	switch string(folded[:n]) {
	case "req", "request", "rid", "reqid", "requestid", "xrequestid", "traceid", "correlationid":
		return true
	}
	return false
}
