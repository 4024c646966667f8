package jsonscan

import "math/bits"

// Pattern recognises a value that repeats an earlier one of the same text,
// apart from padding and from the strings and numbers that nobody looked at.
// Whatever was concluded from the earlier value then holds for this one.
type Pattern struct {
	doc        Doc
	start, end int
	holes      []hole
	bound      []hole
}

// hole is a token that may differ, as it stood in the earlier value.
type hole struct {
	token
	index int32
	reach int32 // a difference before this offset lies in the token
}

// Learn makes root, as read so far, the value to repeat.
func (p *Pattern) Learn(root Value) {
	p.doc.text = root.doc.text
	p.doc.tokens = append(p.doc.tokens[:0], root.doc.tokens...)
	p.start, p.end = root.Span()
	p.holes, p.bound = p.holes[:0], p.bound[:0]
	for i, t := range p.doc.tokens {
		if t.flags&read != 0 || t.kind != String && t.kind != Number || p.doc.text[SkipSpace(p.doc.text, int(t.end))] == ':' {
			continue
		}
		free := hole{t, int32(i), t.end}
		if t.kind == Number {
			free.reach++ // a longer number first differs just after this one
		}
		p.holes = append(p.holes, free)
	}
}

// Bind returns v's counterpart, which follows each match.
func (p *Pattern) Bind(v Value) Value {
	if v.doc == nil {
		return v
	}
	if t := p.doc.tokens[v.at]; t.flags&read == 0 {
		p.bound = append(p.bound, hole{token: t, index: v.at})
	}
	return Value{&p.doc, v.at}
}

// Match returns the end of the value at offset at, or 0 if it is no repeat.
func (p *Pattern) Match(at int) int {
	text, tokens, holes := p.doc.text, p.doc.tokens, p.holes
	for i := range p.bound {
		tokens[p.bound[i].index] = p.bound[i].token
	}
	model, next := p.start, 0
	for {
		// Most stretches after the first are short, and need no call.
		same := 8
		if max(model, at)+8 <= len(text) {
			same = bits.TrailingZeros64(load(text, model)^load(text, at)) >> 3
		}
		if same == 8 {
			same = CommonPrefix(text, model, at, p.end-model)
		}
		same = min(same, p.end-model)
		model, at = model+same, at+same
		if model == p.end {
			return at
		}
		if at == len(text) {
			return 0
		}
		for next < len(holes) && int(holes[next].reach) <= model {
			next++
		}
		if next == len(holes) || model < int(holes[next].start) {
			if text[model] != ' ' && text[at] != ' ' || model == p.start || p.insideToken(model, next) {
				return 0
			}
			model, at = skipPadding(text, model), skipPadding(text, at)
			continue
		}
		h := &holes[next]
		start := at - (model - int(h.start))
		var result progress
		var f flags
		switch {
		case h.kind == Number:
			at, _, result = scanNumber(text, start, numberStart)
		case text[start] == '"':
			at, f, result = scanString(text, start+1, 0)
		default:
			return 0
		}
		if result != ended {
			return 0
		}
		t := &tokens[h.index]
		t.start, t.end, t.flags = int32(start), int32(at), f
		model = int(h.end)
		next++
	}
}

// insideToken reports whether offset, which lies before hole next and after
// the others, splits a string, number or word.
func (p *Pattern) insideToken(offset, next int) bool {
	from := 0
	if next > 0 {
		from = int(p.holes[next-1].index) + 1
	}
	for i := from; i < len(p.doc.tokens) && int(p.doc.tokens[i].start) < offset; i++ {
		if t := &p.doc.tokens[i]; t.kind < Array && offset < int(t.end) {
			return true
		}
	}
	return false
}

func skipPadding(text []byte, i int) int {
	for i+8 <= len(text) {
		n := leadingSpaces(load(text, i))
		if i += n; n < 8 {
			return i
		}
	}
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}
