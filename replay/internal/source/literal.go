package source

import (
	"bytes"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// literal rewrites a printed value as JSON: Python's dicts and SDK objects,
// Node's console output, Ruby's hashes, and JSON with comments or ellipses.
// It changes notation only, and never mends a string.
type literal struct {
	text, margin []byte
	pos, depth   int
	onWire       bool // follows data:, where a client would expect JSON
	isJSON       bool // its keys are JSON strings, so its strings must be too
	json         []byte
	hidden       []int // offsets of nulls in json that stand for elided data
	shallow      bool
	wrapped      bool // a terminal has broken a string over lines
	scratch      []byte
	doc          jsonscan.Doc
}

// startsConstructor reports "Name(field=".
func startsConstructor(text []byte, at int) bool {
	open := skipWhile(text, at, isWord)
	field := jsonscan.SkipSpace(text, open+1)
	end := skipWhile(text, field, isWord)
	return open > at && byteAt(text, open) == '(' && end > field && byteAt(text, end) == '='
}

func startsPythonValue(text []byte, at int) bool {
	c := byteAt(text, at)
	return c == '\'' || c == '[' || c == '<' || isDigit(c) && isBlank(byteAt(text, skipWhile(text, at, isDigit))) || hasAt(text, at, "None") || startsConstructor(text, at)
}

func (l *literal) read(text []byte, at int, margin []byte, fields, onWire bool) bool {
	l.text, l.margin, l.pos, l.depth, l.json, l.hidden = text, margin, at, 0, l.json[:0], l.hidden[:0]
	l.onWire, l.isJSON, l.shallow, l.wrapped = onWire, false, false, false
	if fields {
		return l.fields()
	}
	return l.value()
}

// fields reads "name=value name=value" for as long as it goes on.
func (l *literal) fields() bool {
	for separator := byte('{'); ; separator = ',' {
		start := skipBlanks(l.text, l.pos)
		end := skipWhile(l.text, start, isWord)
		if end == start || byteAt(l.text, end) != '=' {
			l.json = append(l.json, '}')
			return true
		}
		l.json = append(wtf8.AppendQuoted(append(l.json, separator), l.text[start:end]), ':')
		if l.pos = end + 1; !l.value() {
			return false
		}
	}
}

func (l *literal) peek() byte { return byteAt(l.text, l.pos) }

func (l *literal) eat(word string) bool {
	found := l.peek() == word[0] && hasAt(l.text, l.pos, word)
	if found {
		l.pos += len(word)
	}
	return found
}

// space steps over blanks, comments and the margins of further lines.
func (l *literal) space() {
	for {
		switch c := l.peek(); {
		case isBlank(c):
			l.pos++
		case isBreak(c):
			l.pos = nextLine(l.text, l.pos)
			if at, marked := continuation(l.text, l.pos, l.margin); !marked || l.onWire {
				l.pos = at
			} else {
				l.pos, _ = skipMargin(l.text, l.pos, l.margin)
			}
		case c == '#' && byteAt(l.text, l.pos+1) != '<', c == '/' && l.eat("//"), c == 0xE2 && l.eat("←"), c == '<' && l.eat("<-"):
			l.pos = jsonscan.LineEnd(l.text, l.pos)
		case c == '/' && l.eat("/*"):
			l.skipPast("*/")
		case c == 0xC2 && l.eat("\u00a0"):
		default:
			return
		}
	}
}

// skipPast moves behind closer if it is on this line, and else to the line's end.
func (l *literal) skipPast(closer string) []byte {
	start := l.pos
	for !atLineEnd(l.text, l.pos) && !l.eat(closer) {
		l.pos++
	}
	return l.text[start:l.pos]
}

func (l *literal) hide() bool {
	l.hidden = append(l.hidden, len(l.json))
	l.json = append(l.json, "null"...)
	return true
}

// ellipsis steps over "...", and words such as Node's "3 more items".
func (l *literal) ellipsis() bool {
	if c := l.peek(); c != '.' && c != 0xE2 {
		return false
	}
	end, found := ellipsisAt(l.text, l.pos)
	if found {
		l.pos = skipWhile(l.text, end, func(c byte) bool { return isWord(c) || c == ' ' || c == '.' })
	}
	return found
}

func (l *literal) value() bool {
	l.space()
	c := l.peek()
	switch {
	case c == '{':
		return l.container('}')
	case l.eat("[Object: null prototype]"):
		return l.value()
	case l.eat("[Object]"), l.eat("[Array]"):
		l.shallow = true
		return l.hide()
	case l.eat("[Function"), l.eat("[Getter"), l.eat("[Circular"), l.eat("[AsyncFunction"):
		l.skipPast("]")
		l.json = append(l.json, "null"...)
		return true
	case c == '[':
		return l.container(']')
	case !l.isJSON && matchDigits(l.text, l.pos, "0000-00-00T"): // Node's Date
		start := l.pos
		l.pos = skipWhile(l.text, start, func(c byte) bool { return isWord(c) || c == '-' || c == ':' || c == '.' })
		l.json = wtf8.AppendQuoted(l.json, l.text[start:l.pos])
		return true
	case c == '"', (!l.isJSON || !l.onWire) && (c == '\'' || c == '`' || c == 'b' && isQuote(byteAt(l.text, l.pos+1))):
		return l.quoted()
	case (!l.isJSON || !l.onWire) && (l.eat("NaN") || l.eat("Infinity") || l.eat("-Infinity") || l.eat("-inf")):
		l.json = append(l.json, "null"...)
		return true
	case c == '-' || isDigit(c):
		return l.copyJSON()
	case l.ellipsis():
		return l.hide()
	case l.isJSON:
	case c == '(':
		return l.container(')')
	case c == '<':
		return l.angled()
	}
	return l.word()
}

func isQuote(c byte) bool { return c == '\'' || c == '"' || c == '`' }

func (l *literal) copyJSON() bool {
	value := l.doc.ParseAt(l.text, l.pos)
	l.json, l.pos = append(l.json, value.Raw()...), l.doc.Scanner.Pos()
	return value.Exists()
}

const maxWrappedLines = 200

// quoted reads a string, which printers may break into adjacent pieces.
func (l *literal) quoted() bool {
	if l.isJSON && l.peek() == '"' {
		return l.copyJSON()
	}
	l.scratch = l.scratch[:0]
	for {
		isBytes, closed := l.eat("b"), false
		quote := l.text[l.pos:][:1]
		l.scratch, l.pos, closed = readString(l.scratch, l.text, l.pos, isBytes)
		for lines := 0; !closed && lines < maxWrappedLines && isBreak(l.peek()) && nextLine(l.text, l.pos) < len(l.text); lines++ {
			start, _ := skipMargin(l.text, nextLine(l.text, l.pos), l.margin)
			l.scratch, l.pos, closed = readInside(l.scratch, l.text, start, quote, isBytes)
			l.wrapped = true
		}
		if !closed {
			return false
		}
		if l.ellipsis() {
			return l.hide()
		}
		end := l.pos
		if c := l.peek(); c != ',' && c != ':' && c != '}' && c != ')' {
			l.space()
			if l.eat("+") {
				l.space()
			}
		}
		if l.pos == end || l.depth == 0 || !isQuote(l.peek()) {
			l.pos, l.json = end, wtf8.AppendQuoted(l.json, l.scratch)
			return true
		}
	}
}

// angled reads Python's <Reason.STOP: 'STOP'> as its value.
func (l *literal) angled() bool {
	inside := bytes.TrimSuffix(l.skipPast(">"), []byte(">"))
	_, value, isEnum := bytes.Cut(inside, []byte(": '"))
	switch {
	case isEnum:
		l.json = wtf8.AppendQuoted(l.json, bytes.TrimSuffix(value, []byte("'")))
	case bytes.Contains(inside, []byte("...")):
		l.hide()
	default:
		l.json = append(l.json, "null"...)
	}
	return true
}

func (l *literal) word() bool {
	symbol := !l.isJSON && l.eat(":")
	start := l.pos
	l.pos = skipWhile(l.text, start, func(c byte) bool { return isWord(c) || c == '.' })
	word, foreign := l.text[start:l.pos], !l.isJSON || !l.onWire
	switch next := skipBlanks(l.text, l.pos); {
	case len(word) == 0:
		return false
	case string(word) == "true", string(word) == "false", string(word) == "null":
		l.json = append(l.json, word...)
	case foreign && (string(word) == "None" || string(word) == "undefined" || string(word) == "nil"):
		l.json = append(l.json, "null"...)
	case foreign && (string(word) == "True" || string(word) == "False"):
		l.json = append(l.json, bytes.ToLower(word)...)
	case l.isJSON:
		return false
	case (string(word) == "Unset" || string(word) == "NotGiven") && l.eat("()"), string(word) == "NOT_GIVEN":
		l.json = append(l.json, "null"...)
	case l.peek() == '(':
		// Node gives a size before the contents: Uint8Array(3) [ 1, 2, 3 ].
		if size := skipWhile(l.text, l.pos+1, isDigit); hasAt(l.text, size, ") [") || hasAt(l.text, size, ") {") {
			l.pos = size + 1
			return l.value()
		}
		return l.container(')')
	case byteAt(l.text, next) == '{':
		l.pos = next
		return l.container('}')
	case symbol || bytes.IndexByte(word, '.') > 0 || byteAt(l.text, start-1) == '(' && l.peek() == ')': // TzInfo(UTC)
		l.json = wtf8.AppendQuoted(l.json, word[bytes.LastIndexByte(word, '.')+1:])
	default:
		return false
	}
	return true
}

// container reads anything in brackets. Round ones hold fields, a tuple, or
// one value.
func (l *literal) container(closer byte) bool {
	if l.depth++; l.depth > jsonscan.MaxDepth {
		return false
	}
	l.pos++
	l.space()
	keyed := closer == '}' || closer == ')' && (l.peek() == ')' || l.atField())
	brackets := "[]"
	if keyed {
		brackets = "{}"
	}
	start, firstHidden := len(l.json), len(l.hidden)
	l.json = append(l.json, brackets[0])
	members, elisions := 0, 0
	for separated := true; l.peek() != closer; members++ {
		if members > 0 {
			l.json = append(l.json, ',')
		}
		if closer == ')' && !keyed && l.atField() { // datetime(2026, 1, 1, tzinfo=…)
			l.skipPast("=")
		}
		elided := l.ellipsis()
		switch {
		case elided && keyed:
			l.json = append(l.json, `"…":`...)
			fallthrough
		case elided:
			elisions++
			l.hide()
		case !separated, keyed && !l.key(closer), !l.value():
			return false
		}
		l.space()
		comma := l.eat(",")
		l.space()
		if comma && l.peek() == closer && l.isJSON && l.onWire && !elided {
			return false
		}
		separated = comma || elided
	}
	l.pos++
	l.depth--
	switch {
	case members > 0 && members == elisions:
		l.json, l.hidden = l.json[:start], l.hidden[:firstHidden]
		l.hide()
	case closer == ')' && !keyed && members == 1:
		l.json[start] = ' '
	default:
		l.json = append(l.json, brackets[1])
	}
	return true
}

func (l *literal) atField() bool {
	end := skipWhile(l.text, l.pos, isWord)
	return end > l.pos && byteAt(l.text, end) == '='
}

func (l *literal) key(closer byte) bool {
	first := len(l.json) == 1
	if c := l.peek(); isQuote(c) {
		if !l.quoted() {
			return false
		}
		l.isJSON = l.isJSON || first && c == '"' && byteAt(l.text, skipBlanks(l.text, l.pos)) == ':'
	} else {
		l.eat(":")
		start := l.pos
		if l.pos = skipWhile(l.text, start, func(c byte) bool { return isWord(c) || c == '$' }); l.pos == start || l.isJSON {
			return false
		}
		l.json = wtf8.AppendQuoted(l.json, l.text[start:l.pos])
	}
	l.json = append(l.json, ':')
	l.space()
	return closer == ')' && l.eat("=") || l.eat(":") || l.eat("=>")
}
