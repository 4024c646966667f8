package source

import (
	"bytes"
	"regexp"
)

var omissionWords = regexp.MustCompile(`(?i)\b(snip(ped)?|omitted|elided|truncated|more (\w+ )?(events|chunks|deltas|lines))\b|省略`)

// trailsOff is what may stand before an ellipsis without brackets. "Waiting for more chunks" may not.
var trailsOff = regexp.MustCompile(`(?i)^((\d+|many|several|some|a few|lots|and|much) )*more\b|\b(etc|and so on|snip(ped)?|omitted|elided)\b`)

func ellipsisAt(text []byte, at int) (end int, ok bool) {
	for end = at; ; {
		switch {
		case hasAt(text, end, "…"), hasAt(text, end, "⋮"), hasAt(text, end, "⋯"):
			end += len("…")
		case hasAt(text, end, "..."):
			end = skipWhile(text, end, func(c byte) bool { return c == '.' })
		default:
			return end, end > at
		}
	}
}

var cutTail = regexp.MustCompile(`(\.\.\.|…)\s*([(\[<][^"{}]{0,60}[)\]>])?$`)

// endsInEllipsis reports a line that a logger or a person has shortened.
func endsInEllipsis(line []byte) bool { return cutTail.Match(line[max(0, len(line)-80):]) }

// isElision reports text that stands for events left out: an ellipsis, perhaps
// with words, or a remark in brackets or a comment that says so. "Waiting..."
// in a log is neither. Beside an event, a remark may be about that event.
func isElision(line []byte, besideEvent bool) bool {
	const longestRemark = 200
	remark := bytes.Trim(line, " \t,>[](){}<#/*-!")
	if _, leads := ellipsisAt(remark, 0); leads || string(remark) == ". . ." || string(remark) == ".." {
		return true
	}
	isAside := bytes.IndexByte([]byte("[(<#/"), byteAt(line, 0)) >= 0
	if first := byteAt(line, 0); first == '[' || first == '<' || first == '(' {
		isAside = bytes.IndexAny(line, "])>") == len(line)-1
	}
	dotted := bytes.HasSuffix(remark, []byte("...")) || bytes.HasSuffix(remark, []byte("…"))
	return !besideEvent && len(line) < longestRemark && (isAside && (dotted || omissionWords.Match(remark)) || dotted && trailsOff.Match(remark))
}
