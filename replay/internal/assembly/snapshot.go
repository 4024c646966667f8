package assembly

import (
	"bytes"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

func (m *Message) snapshot(e *event.Event) *Block {
	var b *Block
	if e.Summary {
		if b = m.byKey[e.Key]; b == nil || !b.Kind.IsCall() {
			b = m.byID[e.ID.Text]
		}
		if b == nil {
			b = m.unmatchedCall(e)
		} else if m.hasDeparted(IDDuplicate) {
			return b // the id does not say which call this is
		}
	} else if b = m.find(e); b == nil || e.StartsItself && b.Closed > 0 && b.Name != e.Name.Text {
		b = m.open(e)
		b.Orphan = !e.StartsItself
	}
	if !b.Kind.IsCall() {
		return b
	}
	if b.ID == "" {
		m.setID(b, e.ID.Text)
	} else if !e.Summary && e.ID.Text != "" && e.ID.Text != b.ID && e.ID.Text != e.Key {
		m.depart(IDChanged, b, e.ID.Text, b.ID)
	}
	if b.Name == "" && e.Name.Text != "" {
		if b.Name = e.Name.Text; !b.Orphan {
			m.depart(NameLate, b, b.Name, "")
		}
	}
	if e.Value.Elided() {
		return b
	}
	if e.Value.Kind() > jsonscan.String && m.Rules.StreamsInput {
		m.depart(InputAsObject, b, "", "")
	}
	text := textOf(e.Value)
	if e.Value.Set() && len(text) > 0 && (len(b.Snapshots) == 0 || !bytes.Equal(b.Snapshots[len(b.Snapshots)-1].Text, text)) {
		if bytes.Equal(text, b.Raw) {
			text = b.Raw[:len(text):len(text)]
		} else {
			text = slices.Clone(text)
		}
		b.Snapshots = append(b.Snapshots, Whole{m.now(), text})
	}
	return b
}

// unmatchedCall returns the call for a summary whose ids the stream has not
// used. Bridges invent new ones there, so the same name and input is the same call.
func (m *Message) unmatchedCall(e *event.Event) *Block {
	for ; m.summarised < len(m.Calls); m.summarised++ {
		b := m.Calls[m.summarised]
		if b.Opened < m.now() && (b.Name == e.Name.Text || b.Name == "") && (b.Name == "" || jsonscan.SameValue(b.Raw, textOf(e.Value))) {
			m.summarised++
			if b.ID != "" && e.ID.Text != "" {
				m.depart(IDChanged, b, e.ID.Text, b.ID)
			}
			return b
		}
	}
	b := m.open(e)
	b.Closed = m.now()
	return b
}
