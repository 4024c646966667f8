package assembly

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// apply advances the message by one neutral event of its newest record.
func (m *Message) apply(e *event.Event) {
	var block *Block
	switch e.Kind {
	case event.Fragment, event.PathValue:
		block = m.fragment(e)
	case event.Entry:
		block = m.entry(e)
	case event.Text:
		if block = m.text(e); block == nil {
			return
		}
	case event.BlockStart:
		block = m.startBlock(e)
	case event.Snapshot:
		if block = m.snapshot(e); e.Summary {
			return
		}
	case event.BlockStop:
		block = m.stopBlock(e)
	default:
		m.signal(e)
	}
	record := &m.Records[len(m.Records)-1]
	record.Kind = max(record.Kind, e.Kind)
	if block != nil {
		record.Block = int32(block.Number)
	}
}

func (m *Message) startBlock(e *event.Event) *Block {
	if last := m.latestCall; e.Address == (event.Address{}) && last != nil && last.paths != nil && last.Name == e.Name.Text && last.ID == e.ID.Text && last.ID != "" {
		return last // a continuation that says again whose it is
	}
	b := m.byKey[e.Key]
	if e.Indexed {
		if b = m.byIndex[e.Index]; b != nil && e.Index == 0 && b.Opened == m.Start.Event && m.now() <= b.Opened+2 && m.now() > b.Opened && b.ID == e.ID.Text {
			m.forgetStartContent()
			b = nil
		}
	} else if m.Rules.NeedsIndex {
		m.depart(IndexMissing, nil, "", "")
	}
	switch {
	case b == nil || b.Closed > 0 || b.Cancelled || b.Kind != e.Block && !(b.Orphan && b.Kind.IsCall() && e.Block.IsCall()):
		b = m.open(e)
	case b.Orphan && b.Name == "": // the start came after the deltas
		b.Kind, b.Type, b.Name = e.Block, e.Word, e.Name.Text
		m.setID(b, e.ID.Text)
	case b.ID != e.ID.Text:
		b = m.open(e)
	default:
		m.depart(DuplicateStart, b, "", "")
		m.latest = b
		return b
	}
	switch input := e.Value; {
	case input.Elided():
		m.hideWithin()
	case !input.Set():
	case m.Rules.ValueInput && b.Kind.IsCall():
		b.startInput = Whole{m.now(), input.Compact(nil)}
	case input.Empty():
	case input.Kind() == jsonscan.String && !b.Kind.IsCall():
		b.appendString(m.now(), input)
	default:
		b.startInput = Whole{m.now(), slices.Clone(textOf(input))}
	}
	return b
}

// forgetStartContent is for a start event that was printed after an SDK had
// built its result inside it. The same blocks follow, as they were streamed.
func (m *Message) forgetStartContent() {
	m.Blocks, m.Calls, m.StopReason, m.Stop, m.Failure = nil, nil, Signal{}, event.Plain, Signal{}
	for i := range m.Records {
		m.Records[i].Block = NoBlock
	}
	m.progress = progress{store: m.store, frame: m.frame}
	m.Departures = slices.DeleteFunc(m.Departures, func(d *Departure) bool { return d.Block != nil })
}

// textOf returns a string's text, and any other value's JSON. That is
// compact, since its spacing belongs to whatever printed the event.
func textOf(input jsonscan.Value) []byte {
	if input.Kind() == jsonscan.String {
		return input.Bytes()
	}
	if !input.Exists() {
		return nil
	}
	return input.Compact(nil)
}

func (m *Message) fragment(e *event.Event) *Block {
	b := m.target(e)
	switch {
	case !b.Kind.IsCall():
		if b.Kind != event.OtherBlock || !e.Value.Empty() && b.Type != "" {
			m.depart(DeltaTypeMismatch, b, "tool input", b.Type)
		}
		return b
	case b.Closed > 0 && !e.Value.Empty():
		m.depart(DeltaAfterStop, b, "", "")
	}
	if e.Kind == event.PathValue {
		m.setPath(b, e)
	} else {
		m.addFragment(b, e.Value)
	}
	return b
}

func (m *Message) addFragment(b *Block, text jsonscan.Value) {
	before := len(b.Raw)
	switch kind := text.Kind(); {
	case kind == jsonscan.String:
		b.appendString(m.now(), text)
	case text.Elided():
		m.hideWithin()
		return
	case kind > jsonscan.Null:
		m.depart(InputAsObject, b, "", "")
		b.appendBytes(m.now(), textOf(text))
	default:
		return
	}
	b.Fragments++
	if m.stops+m.ends > 0 && len(b.Raw) > before && b.Closed == 0 && b.Opened < m.now() {
		m.content()
	}
}

func (m *Message) text(e *event.Event) *Block {
	if e.Implicit && e.Value.Empty() {
		return nil
	}
	b := m.target(e)
	switch {
	case b.Kind.IsCall() && e.Block != event.OtherBlock:
		m.depart(DeltaTypeMismatch, b, "text", b.Type)
	case b.Kind.IsCall() || e.Value.Kind() != jsonscan.String:
	case b.Closed > 0 && !e.Value.Empty():
		m.depart(DeltaAfterStop, b, "", "")
		fallthrough
	default:
		b.appendString(m.now(), e.Value)
		if m.End.Event > 0 && b.Opened < m.now() && b.Closed == 0 {
			m.content()
		}
	}
	return b
}

func (m *Message) stopBlock(e *event.Event) *Block {
	b := m.find(e)
	switch {
	case b == nil && e.StartsItself:
	case b == nil || b.Closed > 0:
		m.depart(OrphanStop, b, "", "")
	default:
		if b.Orphan && b.Opened == m.now() {
			m.depart(OrphanStop, b, "", "")
		}
		m.content()
		b.Closed, b.Withdrawn, b.Rejection = m.now(), e.Incomplete, e.Detail
		m.closePaths(b)
	}
	return b
}
