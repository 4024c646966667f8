package assembly

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// Shortcut remembers where a delta went. If adding it did nothing but append
// text, and only such deltas have come since, its repeats go to the same place,
// and routing them again would be wasted.
type Shortcut struct {
	era      int // the assembler's, while the shortcut holds
	frame    source.Frame
	response *response
	message  *Message
	block    *Block
	kind     event.Kind
	text     jsonscan.Value
	loose    []jsonscan.Value // texts that are events only when they are not empty
	measured bool             // the batch has a time or a sequence number
}

// Forget ends the shortcut, for a batch that has changed.
func (s *Shortcut) Forget() { s.era = 0 }

// Repeat is Add for a batch that is applied over and over.
func (a *Assembler) Repeat(frame *source.Frame, b *event.Batch, s *Shortcut) {
	labelled := len(frame.Stream)|len(frame.Hint)|len(s.frame.Stream)|len(s.frame.Hint) != 0
	if s.era != a.era || frame.Name != s.frame.Name || frame.Flags != s.frame.Flags ||
		labelled && (frame.Stream != s.frame.Stream || frame.Hint != s.frame.Hint) || len(s.loose) > 0 && !s.sameTextsAreEmpty() {
		a.survey(frame, b, s)
		return
	}
	m, block := s.message, s.block
	a.frames++
	a.Events++
	s.response.lastFrame = a.frames
	m.addRecord(Record{frame.Span, frame.Line, int32(block.Number), frame.Name, frame.Flags, s.kind})
	if s.measured || frame.Time != 0 {
		m.measure(frame, b)
	}
	block.appendString(len(m.Records), s.text)
	if s.kind != event.Text {
		block.Fragments++
	}
	if m.latest != block {
		m.touch(block)
	}
}

func (s *Shortcut) sameTextsAreEmpty() bool {
	for _, text := range s.loose {
		if text.Empty() == (text == s.text) {
			return false
		}
	}
	return true
}

// survey adds the frame the long way, and sees whether a shortcut would have done.
func (a *Assembler) survey(frame *source.Frame, b *event.Batch, s *Shortcut) {
	era, r, events := a.era, a.latest, a.Events
	if r == nil {
		a.Add(frame, b)
		return
	}
	m := r.choices[0]
	before := m.changes + len(m.Blocks) + len(m.Gaps) + len(r.ids)
	a.Add(frame, b)
	record := m.Records[len(m.Records)-1]
	if a.latest != r || a.Events != events+1 || len(r.choices) > 1 || m.changes+len(m.Blocks)+len(m.Gaps)+len(r.ids) != before ||
		record.Block == NoBlock || m.stops+m.ends > 0 {
		return
	}
	*s = Shortcut{0, *frame, r, m, m.Blocks[record.Block], record.Kind, jsonscan.Value{}, s.loose[:0], b.Time.Exists() || b.Sequence.Exists()}
	for i := range b.Events {
		e := &b.Events[i]
		isLoose := e.Kind == event.Text && e.Implicit
		if isLoose {
			s.loose = append(s.loose, e.Value)
		}
		switch {
		case e.Kind == event.Role, isLoose && e.Value.Empty():
		case s.text.Exists(), e.Kind == event.PathValue, e.Value.Kind() != jsonscan.String, e.Address == event.Address{}, e.Name.Text != "":
			return
		default:
			s.text = e.Value
		}
	}
	// An entry's index may lead to the latest call, which another shortcut can change.
	if s.block.Closed == 0 && s.block.Kind.IsCall() == (s.kind != event.Text) && (s.kind != event.Entry || s.block.Indexed && !m.hasDeparted(IndexShared)) {
		a.era, s.era = era, era
	}
}
