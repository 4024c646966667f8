package source

import (
	"bytes"
)

// maxQuoting is how many times a stream may have been put in a string.
const maxQuoting = 3

// quotedRuns gathers stream text that was logged as string literals. A network
// read may end anywhere, so the pieces are joined before they are framed.
type quotedRuns struct {
	runs     []*quotedRun
	byStream map[string]*quotedRun
	verbatim bool // single quotes merely surround the text; nothing is escaped
}

type quotedRun struct {
	passage
	field    string // the log field that holds the pieces
	rawReads bool   // the pieces carry their own line breaks
}

func (q *quotedRuns) empty() bool { return len(q.runs) == 0 }

// quotedText reads a string literal in a line, if it holds stream text.
func (r *reader) quotedText(c candidate) bool {
	quote := c.at
	isBytes := byteAt(r.text, quote-1) == 'b' && !isWord(byteAt(r.text, quote-2))
	single := r.text[quote] == '\'' && !isBytes
	if isBytes {
		c.at--
	} else if isWord(byteAt(r.text, quote-1)) || single && r.quoted.verbatim {
		return false
	}
	if r.depth >= maxQuoting || r.overBudget(c.at) {
		return false
	}
	text, end, closed := readString(nil, r.text, quote, isBytes)
	if !isBytes && r.text[quote] == '"' && closed && byteAt(r.text, end) == '"' {
		text, end = readCSVField(r.text, quote)
	}
	r.wasted += end - quote
	switch {
	case single && holdsStream(text) && (hasEscapedDoubleQuote(r.text[quote:end]) || isWord(byteAt(r.text, end))):
		r.quoted.verbatim = true
		return false
	case !isBytes && (!closed && !hasAt(text, 0, "data:") && !hasAt(text, 0, "event:") || isWord(byteAt(r.text, end))):
		return false
	case !isBytes && !holdsStream(text) && (r.quoted.empty() || !r.standsLikeEvent(c)):
		return false
	}
	r.begin(c)
	if !r.addQuoted(text, nil, isBytes) {
		return false
	}
	if c.from == r.lineStart {
		r.eventMargin = bytes.TrimRight(r.margin, "[, \t")
	}
	// Node prints a long string as 'one\n' + 'two'.
	if plus := skipBlanks(r.text, end); byteAt(r.text, plus) == '+' {
		end = plus + 1
	}
	r.wasted -= end - quote
	r.moveTo(end, true)
	r.hadEvent, r.lastEnd = true, 0
	return true
}

// hasEscapedDoubleQuote finds \", which no printer writes inside single quotes.
func hasEscapedDoubleQuote(literal []byte) bool {
	for i := 0; i < len(literal)-1; i++ {
		if literal[i] == '\\' {
			if i++; literal[i] == '"' {
				return true
			}
		}
	}
	return false
}

func readCSVField(text []byte, quote int) (field []byte, end int) {
	for end = quote + 1; end < len(text); end++ {
		if text[end] == '"' {
			if end++; byteAt(text, end) != '"' {
				break
			}
		}
		field = append(field, text[end])
	}
	return field, min(end, len(text))
}

func holdsStream(text []byte) bool {
	if hasAt(text, 0, "data:") || hasAt(text, 0, "event:") || bytes.HasSuffix(bytes.TrimSpace(text), []byte("[DONE]")) {
		return true
	}
	for i, c := range text {
		if next := byteAt(text, i+1); c == '{' && (next == '"' || next == '\'' || next == '\n') && i+2 < len(text) || c == '(' && startsConstructor(text, wordStart(text, 0, i)) {
			return true
		}
	}
	return false
}

// addQuoted takes a piece for the current frame's stream. Once a run has
// begun, a piece from the same place need not look like anything.
func (r *reader) addQuoted(text []byte, field []byte, isBytes bool) bool {
	q := &r.quoted
	run := q.byStream[r.frame.Stream]
	continues := run != nil && run.field == string(field) && (isBytes || run.rawReads || len(text) == 0)
	if r.depth >= maxQuoting || !continues && !holdsStream(text) && !(isBytes && isEventStream(text)) {
		return false
	}
	if run == nil {
		run = &quotedRun{passage: passage{depth: r.depth + 1, stream: r.frame.Stream}, field: string(field)}
		if q.byStream == nil {
			q.byStream = map[string]*quotedRun{}
		}
		q.byStream[r.frame.Stream], q.runs = run, append(q.runs, run)
	}
	run.rawReads = run.rawReads || bytes.Contains(text, []byte("\n\n")) || bytes.Contains(text, []byte("\r\n")) ||
		bytes.HasSuffix(text, []byte("\n")) || bytes.Contains(text, []byte("\ndata:")) || isBytes && bytes.Contains(text, []byte("}\n{"))
	run.marks = append(run.marks, mark{len(run.text), int(r.frame.Line), r.frame.Time})
	run.text = append(run.text, text...)
	return true
}

func (r *reader) flushQuoted() {
	if r.quoted.empty() {
		return
	}
	runs := r.quoted.runs
	r.quoted.runs, r.quoted.byStream = nil, nil
	events := r.events
	for _, run := range runs {
		switch {
		case isEventStream(run.text):
			r.readEventStream(run.text, run.marks[0].line)
		case run.rawReads:
			r.readText(run.passage)
		default:
			r.readText(run.oneLineEach())
		}
	}
	if r.events > events {
		r.store.Recognise("quoted strings")
	}
}

// oneLineEach restores the breaks that a line iterator took off.
func (q *quotedRun) oneLineEach() passage {
	lines := q.passage
	lines.text = make([]byte, 0, len(q.text)+len(q.marks))
	for i, m := range q.marks {
		end := len(q.text)
		if i+1 < len(q.marks) {
			end = q.marks[i+1].offset
		}
		lines.marks[i].offset = len(lines.text)
		lines.text = append(append(lines.text, q.text[m.offset:end]...), '\n')
	}
	return lines
}
