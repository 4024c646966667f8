package assembly

import (
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// entry applies a piece of a call in a dialect that neither starts nor stops
// calls, so that its index, id and name must say where it belongs.
func (m *Message) entry(e *event.Event) *Block {
	if !e.Indexed && e.Key == "" && m.Rules.NeedsIndex && !m.Excerpt {
		m.depart(IndexMissing, nil, "", "")
	}
	b := m.continued(e)
	if b == nil {
		if m.now() == 1 && m.Rules.OpensWithRole && m.Role.Event == 0 && len(m.Blocks) == 0 && e.ID.Text == "" && e.Name.Text == "" {
			m.MidCall = true
		}
		b = m.open(e)
	} else if e.ID != (event.Field{}) || e.Name != (event.Field{}) {
		m.mergeIdentity(b, e)
	}
	m.latest, m.latestCall = b, b
	m.addFragment(b, e.Value)
	return b
}

// continued returns the call that an entry continues, or nil if it opens one.
func (m *Message) continued(e *event.Event) *Block {
	b, id, named := m.latestCall, e.ID.Text, e.Name.Text != ""
	switch {
	case e.Key != "":
		return m.byKey[e.Key]
	case e.Indexed && (b == nil || !b.Indexed || b.Index != e.Index):
		used := m.byIndex[e.Index]
		// Some servers leave the index off a call's first delta only.
		if used != nil || b == nil || b.Indexed || b.Key != "" || named || id != "" && id != b.ID {
			b = used
		}
	}
	switch {
	case b == nil:
		return nil
	case id == "" || id == b.ID:
		if !e.Indexed && named && (id == "" || e.Name.Text != b.Name) && (b.isWholeObject() || id != "" && b.Name != "" && len(b.Raw) > 0) {
			return nil
		}
		return b
	}
	if known := m.byID[id]; known != nil && (!e.Indexed || known.Index == e.Index) {
		return known
	}
	if named && (b.ID != "" || b.Name != "") {
		return nil
	}
	return b
}

func (m *Message) mergeIdentity(b *Block, e *event.Event) {
	switch id := e.ID.Text; {
	case e.ID.Blank && b.ID != "":
		m.depart(IdentityBlanked, b, "id", "")
	case id == "" || id == b.ID:
	case b.ID == "":
		m.setID(b, id)
	default:
		m.depart(IDChanged, b, id, b.ID)
	}
	switch name := e.Name.Text; {
	case e.Name.Blank && b.Name != "" && !(e.ID.Blank && b.ID != ""):
		m.depart(IdentityBlanked, b, "name", "")
	case name == "":
	case b.Name == "":
		b.Name = name
		m.depart(NameLate, b, name, "")
	case name == b.Name:
		if e.Key == "" || !m.Rules.RunsTools { // a chunk that names its call by id may repeat the name
			m.depart(NameRepeated, b, name, "")
		}
	case b.isWholeObject() || b.Scanner.ValueEnd() > 0 || len(b.Name) > maxSplitName:
		b.SecondName = name
	default:
		m.depart(NameSplit, b, name, b.Name)
		b.Name += strings.TrimPrefix(name, b.Name)
	}
}

// maxSplitName ends the joining of pieces that cannot be one name.
const maxSplitName = 1024
