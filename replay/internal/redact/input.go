package redact

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// maskCall masks a call's whole text. Text that was sent twice gets one mask
// twice, so that the same cause can be proved again.
func (r *redactor) maskCall(call *assembly.Block, intended []byte) units {
	keepKeys := !r.maskNames && !call.Gapped // after a gap, a value may pass for a key
	if intended == nil || call.Parse == jsonscan.Complete {
		return r.maskInput(call.Raw, keepKeys)
	}
	if masked := maskCopies(call, unitsOf(intended), r.maskInput(intended, keepKeys)); masked != nil {
		return masked
	}
	return r.maskInput(call.Raw, keepKeys)
}

// maskCopies returns nil unless each fragment goes on in the intended text,
// repeats the fragment before, or starts the text again.
func maskCopies(call *assembly.Block, intended, mask units) (masked units) {
	var previous units
	at := 0
	for i := range call.Pieces {
		piece := unitsOf(call.Piece(i))
		shared := 0
		for shared < min(len(piece), len(intended)) && piece[shared] == intended[shared] {
			shared++
		}
		switch {
		case len(piece) == 0:
			continue
		case intended.hasAt(at, piece) && (at == 0 || shared < len(piece) || len(piece) <= at):
			masked, at = append(masked, mask[at:at+len(piece)]...), at+len(piece)
		case slices.Equal(piece, previous):
			masked = append(masked, masked[len(masked)-len(piece):]...)
		case shared > 0 && !slices.ContainsFunc(piece[shared:], func(unit uint16) bool { return !isOneOf(unit, `"]}`) }):
			masked, at = append(append(masked, mask[:shared]...), piece[shared:]...), shared
		default:
			return nil
		}
		previous = piece
	}
	return masked
}

// maskInput masks argument text, whole or broken. Keys are kept only where the
// grammar proves them keys; from the first error on, only punctuation is.
func (r *redactor) maskInput(text []byte, keepKeys bool) units {
	masked := make(units, 0, len(text))
	var doc jsonscan.Doc
	done := 0
	for start := jsonscan.SkipSpace(text, 0); start < len(text) && (text[start] == '{' || text[start] == '['); start = jsonscan.SkipSpace(text, done) {
		whole := doc.ParseAt(text, start).Exists()
		for token := range doc.Scalars() {
			from, to := token.Span()
			next := jsonscan.SkipSpace(text, to)
			isKey := next < len(text) && text[next] == ':' && (next < doc.Scanner.Pos()) || next == len(text) && doc.Scanner.State() == jsonscan.WantColon
			masked = append(masked, unitsOf(text[done:from])...)
			masked, done = append(masked, r.maskToken(token, isKey && keepKeys)...), to
		}
		end := doc.Scanner.Pos()
		if !whole && doc.Scanner.InToken() {
			end = doc.Scanner.TokenStart()
		}
		masked, done = append(masked, unitsOf(text[done:end])...), end
		if whole {
			continue
		}
		if state := doc.Scanner.State(); state == jsonscan.InString || state == jsonscan.InKey {
			done = wtf8.Floor(text, doc.Scanner.Pos()) - len(doc.Scanner.OpenEscape(text))
			if !doc.Scanner.Failed() {
				done = doc.Scanner.Pos()
			}
			inside := unitsOf(text[end+1 : done])
			r.maskString(inside, text[end:done])
			masked = append(append(masked, '"'), inside...)
		}
		break
	}
	return append(masked, maskLoosely(unitsOf(text[done:]))...)
}

func (r *redactor) maskToken(token jsonscan.Value, keep bool) units {
	switch kind := token.Kind(); {
	case kind == jsonscan.Number:
		return unitsOf(r.maskNumber(token.Raw()))
	case kind == jsonscan.String && !keep:
		masked := unitsOf(token.Raw())
		r.maskString(masked[1:len(masked)-1], token.Text())
		return masked
	}
	return unitsOf(token.Raw())
}
