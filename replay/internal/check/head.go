package check

import (
	"github.com/toolreplay/toolreplay/replay/internal/jserror"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// InputHeadLost is the tail of an object.
var InputHeadLost = &Check{
	Code: "input-head-lost", Severity: Error,
	When:     "The text is the tail of an object. It is a gap when the capture starts in mid-call.",
	Cause:    "Code that ignores the arguments sent beside the name, in a call's first delta.",
	Symptoms: []string{"Expecting value: line 1 column 1", "Extra data", "is not valid JSON"},
	Fix:      "Read arguments from the first delta too.",
	prove: func(p *pass, in *input) bool {
		excerpt := p.startLost(in.Block)
		if len(in.Raw) == 0 || !excerpt && (in.startsWithBrace() || !isTail(in.Raw)) {
			return false
		}
		if in.startsWithBrace() {
			return isTail(in.Raw) // an inner object, where the excerpt happens to start
		}
		f := p.reportAt(in.Block, 0, text("The input of %s has lost its beginning.", nameOf(in.Block)), text("It starts with %s.", quote(in.Raw)))
		f.Symptom = jserror.After(&in.Scanner, in.Raw)
		if excerpt {
			f.Severity, f.Cause, f.Symptom, f.Fix = Gap, "An excerpt.", "", "Capture the call from its first event."
		}
		return true
	},
}

// isTail tests whether some head makes raw a whole object.
func isTail(raw []byte) bool {
	for _, inString := range []bool{false, true} {
		head := ""
		for _, closer := range unmatchedClosers(raw, inString) {
			head = map[byte]string{'}': `{"k":`, ']': "["}[closer] + head
		}
		if head == "" || head[0] != '{' {
			continue
		}
		heads := []string{head + `"`, head + `"\`}
		if !inString {
			heads = []string{head, head + "0"}
		}
		if open := len(head) - len(`"k":`); head[len(head)-1] == ':' && inString {
			heads = append(heads, head[:open+1])
		} else if head[len(head)-1] == ':' {
			heads = append(heads, head[:open], head[:len(head)-1])
		}
		for _, candidate := range heads {
			if isObject(append([]byte(candidate), raw...)) {
				return true
			}
		}
	}
	return false
}

func unmatchedClosers(raw []byte, inString bool) (closers []byte) {
	for i, depth := 0, 0; i < len(raw) && len(closers) < jsonscan.MaxDepth; i++ {
		switch c := raw[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth++
		case (c == '}' || c == ']') && depth > 0:
			depth--
		case c == '}' || c == ']':
			closers = append(closers, c)
		}
	}
	return closers
}
