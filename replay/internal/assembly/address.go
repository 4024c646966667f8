package assembly

import (
	"strconv"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// find returns the block that an event addresses, or nil.
func (m *Message) find(e *event.Event) *Block {
	if b := m.latest; b != nil && b.Indexed == e.Indexed && b.Index == e.Index && b.Key == e.Key && (e.Indexed || e.Key != "") {
		return b
	}
	return m.lookUp(e)
}

func (m *Message) lookUp(e *event.Event) *Block {
	b := m.byKey[e.Key]
	switch {
	case e.Indexed && (b == nil || b.Index != e.Index && m.byIndex[e.Index] != nil && m.byIndex[e.Index].Key == e.Key):
		if b = m.byIndex[e.Index]; b != nil && b.Kind.IsCall() && e.Key != "" && b.Key != "" && e.Key != b.Key {
			m.depart(IDChanged, b, e.Key, b.Key)
		}
		// A capture that starts inside an event leaves a block that lacks its index.
		if b == nil && len(m.Blocks) == 1 && m.Excerpt && !m.Blocks[0].Indexed && m.Blocks[0].Orphan {
			b = m.Blocks[0]
			b.Address, m.nextIndex = e.Address, e.Index+1
			put(&m.byIndex, e.Index, b)
		}
	case !e.Indexed && e.Key == "":
		if b = m.latest; e.Block.IsCall() {
			b = m.latestCall
		}
		if m.Rules.NeedsIndex && !m.Excerpt {
			m.depart(IndexMissing, nil, "", "")
		} else if b != nil && m.Excerpt && b.Kind.IsCall() != e.Block.IsCall() && e.Kind != event.BlockStop {
			b = nil
		}
	}
	if b != nil {
		m.latest = b
	}
	return b
}

// target returns the block for a delta, making one if it was never started.
func (m *Message) target(e *event.Event) *Block {
	b := m.find(e)
	if b == nil {
		b = m.open(e)
		if b.Orphan = !e.Implicit && !e.StartsItself; b.Orphan && e.Block.IsCall() && !e.Indexed && m.Rules.NeedsID {
			m.setID(b, e.Key)
		}
	}
	if b.Orphan && b.Name == "" && e.Kind != event.Snapshot {
		m.depart(OrphanDelta, b, "", "")
	}
	return b
}

func (m *Message) open(e *event.Event) *Block {
	m.content()
	b := &Block{Kind: e.Block, Address: e.Address, Number: len(m.Blocks), Opened: m.now(), Implicit: e.Implicit}
	if e.Kind != event.PathValue {
		b.Type = e.Word
	}
	m.Blocks, m.latest = append(m.Blocks, b), b
	if e.Key != "" {
		put(&m.byKey, e.Key, b)
	}
	if e.Indexed {
		m.takeIndex(b)
	}
	if b.Kind.IsCall() {
		b.Call, m.Calls, m.latestCall = len(m.Calls), append(m.Calls, b), b
		m.setID(b, e.ID.Text)
		b.Name = e.Name.Text
	}
	return b
}

func (m *Message) takeIndex(b *Block) {
	switch earlier := m.byIndex[b.Index]; {
	case earlier != nil && earlier.Withdrawn: // a fallback takes over the index
	case earlier != nil && earlier.Kind.IsCall() && b.Kind.IsCall():
		m.depart(IndexShared, b, strconv.Itoa(b.Index), earlier.Name)
	case earlier != nil && earlier.Closed == 0:
		m.depart(DuplicateStart, b, "", "")
	case b.Index != m.nextIndex && m.Rules.CountsFrom0:
		m.depart(IndexGap, b, strconv.Itoa(b.Index), strconv.Itoa(m.nextIndex))
	}
	put(&m.byIndex, b.Index, b)
	m.nextIndex = b.Index + 1
}

func (m *Message) setID(b *Block, id string) {
	if b.ID = id; id == "" {
		return
	}
	if earlier := m.byID[id]; earlier != nil && !earlier.Withdrawn && !earlier.Cancelled {
		m.depart(IDDuplicate, b, id, earlier.Name)
	}
	put(&m.byID, id, b)
}
