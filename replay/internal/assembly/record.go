package assembly

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// record numbers a frame as the message's next event, and notes how it was framed.
func (m *Message) record(frame *source.Frame, b *event.Batch) {
	m.addRecord(Record{frame.Span, frame.Line, NoBlock, frame.Name, frame.Flags, event.Other})
	m.measure(frame, b)
	if frame.Flags&(source.Split|source.Glued) != 0 || b.Type != "" && frame.Flags&source.Marked != 0 && (frame.Name != m.rightName || b.Type != m.rightType) {
		m.checkFraming(frame, b)
	}
	if b.NoUsage && frame.Flags&source.Marked != 0 {
		m.depart(UsageMissing, nil, "", "")
	}
	if b.Piece || b.Model.Exists() || b.Tools.Exists() || b.OutputTokens > 0 {
		m.Excerpt = m.Excerpt || b.Piece
		m.OutputTokens = max(m.OutputTokens, b.OutputTokens)
		if m.Model == "" {
			m.Model = b.Model.Str()
		}
		if !b.Tools.Empty() {
			m.Tools = append(m.Tools, slices.Clone(b.Tools.Raw()))
		}
	}
}

func (m *Message) addRecord(record Record) { m.Records = append(withRoom(m.Records), record) }

func (m *Message) measure(frame *source.Frame, b *event.Batch) {
	if frame.Time != 0 || b.Time.Exists() {
		m.recordTime(frame, b)
	}
	if b.Sequence.Exists() {
		m.followSequence(b)
	}
}

func (m *Message) recordTime(frame *source.Frame, b *event.Batch) {
	// One clock for a message: the log's, which saw the events arrive, or else the events' own.
	time := frame.Time
	if m.logClock = m.logClock || time != 0; !m.logClock {
		time = source.TimeOf(b.Time)
	}
	if time == 0 {
		return
	}
	for len(m.Times) < m.now() {
		m.Times = append(withRoom(m.Times), 0)
	}
	m.Times[m.now()-1] = time
}

func (m *Message) followSequence(b *event.Batch) {
	number, ok := b.Sequence.Int()
	if !ok {
		return
	}
	if m.sequenced && number > m.sequence+1 {
		if last := len(m.Gaps) - 1; last < 0 || m.Gaps[last].After != m.now()-1 {
			m.Gaps = append(m.Gaps, Gap{Kind: Skipped, After: m.now() - 1, Line: m.Line(m.now()), From: m.sequence, To: number})
		}
	}
	m.sequence, m.sequenced = max(m.sequence, number), true
}

func (m *Message) checkFraming(frame *source.Frame, b *event.Batch) {
	if frame.Flags&source.Split != 0 {
		m.depart(FrameSplit, nil, "", "")
	}
	if frame.Flags&source.Glued != 0 {
		m.depart(FramesGlued, nil, "", "")
	}
	switch name := m.store.Name(frame.Name); {
	case b.Type == "" || !m.Rules.NamedFrames || frame.Flags&source.Marked == 0:
	case name == "" && m.Rules.NeedsNames:
		m.depart(EventNameMissing, nil, "", b.Type)
	case name == "" || name == b.Type || name == "message" && !m.Rules.NeedsNames:
		m.rightName, m.rightType = frame.Name, b.Type
	default:
		m.depart(EventNameMismatch, nil, name, b.Type)
	}
}
