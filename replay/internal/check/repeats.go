package check

import (
	"bytes"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/jserror"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
)

// The causes here are hypotheses about text sent more than once. Each holds
// only if undoing exactly that fault leaves one whole object.

var extraDataSymptoms = []string{"Unexpected non-whitespace character after JSON", "Extra data", "trailing characters", "invalid character '{' after top-level value"}

// object is one of several that stand back to back in a call's text.
type object struct {
	start int
	text  []byte
	empty bool
}

// objects splits the text, or returns nil unless it is two or more whole objects.
func (in *input) objects() (objects []object) {
	if in.Scanner.ValueEnd() == 0 || in.Parse != jsonscan.Error {
		return nil
	}
	var doc jsonscan.Doc
	for at := jsonscan.SkipSpace(in.Raw, 0); at < len(in.Raw); at = jsonscan.SkipSpace(in.Raw, doc.Scanner.Pos()) {
		value := doc.ParseAt(in.Raw, at)
		if value.Kind() != jsonscan.Object {
			return nil
		}
		objects = append(objects, object{at, value.Raw(), value.Empty()})
	}
	return objects
}

func allSame(objects []object) bool {
	for i := 1; i < len(objects); i++ {
		if !jsonscan.SameValue(objects[i-1].text, objects[i].text) {
			return false
		}
	}
	return true
}

// filled lists the pieces that brought text.
func (in *input) filled() (pieces []int) {
	for i := range in.Pieces {
		if len(in.Piece(i)) > 0 {
			pieces = append(pieces, i)
		}
	}
	return pieces
}

func (p *pass) proved(in *input, offset int, intended []byte, headline, detail string) bool {
	if intended != nil && in.Mismatch != nil && isObject(in.Mismatch.Text) && !jsonscan.SameValue(intended, in.Mismatch.Text) {
		return false // the stream's own snapshot refutes it
	}
	p.reportAt(in.Block, offset, headline, detail).Symptom = jserror.After(&in.Scanner, in.Raw)
	if intended != nil {
		p.intend(in.Block, intended)
	}
	return true
}

// InputResent is the whole input after its own fragments.
var InputResent = &Check{
	Code: "input-resent", Severity: Error,
	When:     "The whole input is sent again after its fragments.",
	Cause:    "A gateway that forwards the final snapshot as one more delta.",
	Symptoms: extraDataSymptoms,
	Fix:      "Drop that event in the gateway: send only what has not been sent yet.",
	prove: func(p *pass, in *input) bool {
		if in.SecondName != "" {
			return false // another tool's input, however alike
		}
		var again object
		if objects := in.objects(); objects != nil && allSame(objects) {
			again = objects[1]
		} else if pieces := in.filled(); len(pieces) > 2 && !in.IsObject() {
			// The snapshot may also follow fragments that stop short.
			last := pieces[len(pieces)-1]
			again = object{start: int(in.Before(last).End), text: in.Piece(last)}
			if !bytes.HasPrefix(again.text, in.Raw[:again.start]) || !isObject(again.text) {
				return false
			}
		} else {
			return false
		}
		return p.proved(in, again.start, again.text,
			text("The whole input of %s was sent again in event %d, after its %s.", nameOf(in.Block), in.EventOf(again.start), phrase.Count(max(1, in.PieceOf(again.start)), "fragment")), "")
	},
}

// InputCumulative is snapshots sent as deltas.
var InputCumulative = &Check{
	Code: "input-cumulative", Severity: Error,
	When:     "Each fragment is a snapshot of all the text so far.",
	Cause:    "A server or bridge that sends its whole buffer in each delta.",
	Symptoms: []string{"Expected ':' after property name", "Expecting ',' delimiter", "Extra data"},
	Fix:      "Send only the new suffix. With this server, a client must replace the text, not append to it.",
	prove: func(p *pass, in *input) bool {
		pieces := in.filled()
		if len(pieces) < 2 || in.IsObject() || in.SecondName != "" {
			return false
		}
		for i := 1; i < len(pieces); i++ {
			earlier := in.Piece(pieces[i-1])
			if len(pieces) > 2 { // snapshots may be closed off; two whole objects could be two calls
				earlier = bytes.TrimRight(earlier, `"]}`)
			}
			if !bytes.HasPrefix(in.Piece(pieces[i]), earlier) {
				return false
			}
		}
		whole, second := in.Piece(pieces[len(pieces)-1]), int(in.Before(pieces[1]).End)
		onlyPlaceholders := !slices.ContainsFunc(pieces[:len(pieces)-1], func(i int) bool { return string(in.Piece(i)) != "{}" && !bytes.Equal(in.Piece(i), whole) })
		return isObject(whole) && !onlyPlaceholders && p.proved(in, second, whole,
			text("Each fragment of %s repeats everything before it.", nameOf(in.Block)),
			text("All %d are snapshots, and only the last, in event %d, is the input.", len(pieces), in.EventOf(len(in.Raw)-1)))
	},
}

// InputEmptyPrefix is a placeholder beside the real input.
var InputEmptyPrefix = &Check{
	Code: "input-empty-prefix", Severity: Error,
	When:     "`{}` comes before the real object, or after it.",
	Cause:    "A bridge from Claude to Chat that forwards the start's `input: {}` as text.",
	Symptoms: extraDataSymptoms,
	Fix:      "Open a call with `\"\"`, and send `{}` only if no other text came.",
	prove: func(p *pass, in *input) bool {
		objects := in.objects()
		empty := slices.IndexFunc(objects, func(o object) bool { return o.empty })
		filled := slices.DeleteFunc(slices.Clone(objects), func(o object) bool { return o.empty })
		if empty < 0 || len(filled) == 0 || !allSame(filled) || in.SecondName != "" {
			return false
		}
		side := "before"
		if objects[empty].start > filled[0].start {
			side = "after"
		}
		return p.proved(in, objects[empty].start, filled[0].text,
			text("Event %d puts `{}` %s the real input of %s.", in.EventOf(objects[empty].start), side, nameOf(in.Block)), "")
	},
}

// InputsMerged is two calls in one.
var InputsMerged = &Check{
	Code: "inputs-merged", Severity: Error,
	When:     "Two different objects stand back to back in one call.",
	Cause:    "A bridge that gives parallel calls one index and no ids of their own.",
	Symptoms: extraDataSymptoms,
	Fix:      "Give each call its own index and id.",
	prove: func(p *pass, in *input) bool {
		objects := in.objects()
		if objects == nil {
			return false
		}
		detail := text("The second starts in event %d: %s.", in.EventOf(objects[1].start), quote(objects[1].text))
		if in.SecondName != "" {
			detail += text(" It came with the name %s.", quote(in.SecondName))
		}
		return p.proved(in, objects[1].start, nil, text("%s holds %d inputs, back to back.", subject(in.Block), len(objects)), detail)
	},
}

// maxRepeatsTried keeps the search linear: only the repeats nearest the error are tried alone.
const maxRepeatsTried = 8

// FragmentDuplicated is one fragment twice.
var FragmentDuplicated = &Check{
	Code: "fragment-duplicated", Severity: Error,
	When:     "A fragment arrives twice in a row, and breaks the JSON.",
	Cause:    "A relay that emits an event twice.",
	Symptoms: []string{"Unexpected token", "Expecting ',' delimiter"},
	Fix:      "Fix the relay. Never drop repeats by guess: `1`, `0`, `0` is a valid way to send 100.",
	prove: func(p *pass, in *input) bool {
		if in.Parse != jsonscan.Error && (in.Parse != jsonscan.Prefix || !in.Final) {
			return false
		}
		pieces := in.filled()
		repeats := func(i int) bool { return bytes.Equal(in.Piece(pieces[i-1]), in.Piece(pieces[i])) }
		if halved := in.everyOther(pieces, repeats); len(pieces) > 2 && isObject(halved) {
			return p.proved(in, int(in.Before(pieces[1]).End), halved, text("Every fragment of %s arrives twice.", nameOf(in.Block)), "")
		}
		var intended []byte
		culprit, tried := 0, 0
		for i := len(pieces) - 1; i > 0 && tried < maxRepeatsTried; i-- {
			start := int(in.Before(pieces[i]).End)
			if !repeats(i) || start > in.Scanner.Pos() || i+1 < len(pieces) && repeats(i+1) && int(in.Pieces[pieces[i]].End) <= in.Scanner.Pos() {
				continue
			}
			tried++
			if without := slices.Concat(in.Raw[:start], in.Raw[in.Pieces[pieces[i]].End:]); isObject(without) {
				if intended != nil && !bytes.Equal(intended, without) {
					return false // two readings; neither is proved
				}
				intended, culprit = without, pieces[i]
			}
		}
		return intended != nil && p.proved(in, int(in.Before(culprit).End), intended,
			text("Event %d repeats the fragment before it, which breaks the input of %s.", in.Pieces[culprit].Event, nameOf(in.Block)),
			text("The fragment is %s; without the repeat, the input parses.", quote(in.Piece(culprit))))
	},
}

// everyOther joins the first of each pair, if all the pieces come in equal pairs.
func (in *input) everyOther(pieces []int, repeats func(int) bool) (halved []byte) {
	for i := 1; i < len(pieces); i += 2 {
		if len(pieces)%2 == 1 || !repeats(i) {
			return nil
		}
		halved = append(halved, in.Piece(pieces[i])...)
	}
	return halved
}

// InputDoubleEncoded is an object inside a string.
var InputDoubleEncoded = &Check{
	Code: "input-double-encoded", Severity: Error,
	When:     "The input is a JSON string that holds the object.",
	Cause:    "The model, or a layer that serializes twice.",
	Symptoms: []string{"Input should be a valid dictionary", "expected object, received string", "'str' object has no attribute"},
	Fix:      "Serialize once.",
	prove: func(p *pass, in *input) bool {
		if in.root.Kind() != jsonscan.String || !isObject(in.root.Text()) {
			return false
		}
		p.reportAt(in.Block, 0, text("The input of %s is encoded twice.", nameOf(in.Block)), "Parsing it gives a string, which holds the object.")
		p.intend(in.Block, in.root.Text())
		return true
	},
}
