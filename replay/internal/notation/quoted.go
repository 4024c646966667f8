package notation

import "github.com/toolreplay/toolreplay/replay/internal/scan"

func isQuote(c byte) bool { return c == '\'' || c == '"' || c == '`' }

// quoted reads a string, which printers may break into adjacent pieces:
//
//	partial_json: '{"path": "a", ' +
//	  '"text": "b"}'
func (p *parser) quoted() bool {
	if p.isJSON && p.peek() == '"' {
		return p.copyJSON()
	}
	p.decoded = p.decoded[:0]
	for {
		if !p.stringPiece() {
			return false
		}
		if p.ellipsis() { // 'abc'... 90 more characters
			p.writeElision()
			return true
		}
		if !p.stepToNextPiece() {
			p.writeString(p.decoded)
			return true
		}
	}
}

// stringPiece reads one literal, even if a terminal has wrapped it.
func (p *parser) stringPiece() (closed bool) {
	const maxWrappedLines = 200
	isBytes := p.eat("b")
	quote := p.text[p.pos : p.pos+1]
	p.decoded, p.pos, closed = ReadString(p.decoded, p.text, p.pos, isBytes)
	for range maxWrappedLines {
		if closed || !scan.IsBreak(p.peek()) {
			break
		}
		nextLine := scan.AfterBreak(p.text, p.pos)
		if nextLine == len(p.text) {
			break
		}
		p.decoded, p.pos, closed = readInside(p.decoded, p.text, p.setting.ResumeString(nextLine), quote, isBytes)
		p.wrapped = true
	}
	return closed
}

func (p *parser) stepToNextPiece() bool {
	end := p.pos
	if p.depth == 0 || scan.IsOneOf(p.peek(), ",:})") {
		return false
	}
	p.space()
	if p.eat("+") {
		p.space()
	}
	if p.pos > end && isQuote(p.peek()) {
		return true
	}
	p.pos = end
	return false
}
