package assembly

import (
	"bytes"

	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// Hide notes that the frame just added has lost data to an elision.
func (a *Assembler) Hide() {
	for _, m := range a.latest.choices {
		if m.frame == a.frames {
			m.hideWithin()
		}
	}
}

// Damage holds a damaged place until the next frame shows whose it is.
func (a *Assembler) Damage(damage source.Damage) {
	a.Events++
	a.era = -a.Events
	a.damage = append(a.damage, damage)
}

func (a *Assembler) placeDamage(next *Message) {
	for _, damage := range a.damage {
		m := next
		if damage.Stream != next.Stream && damage.Stream != "" {
			if own := a.lanes[laneKey{damage.Stream, "", next.Rules}]; own != nil {
				m = own.current.choices[0]
			}
		} else if len(next.Records) == 0 && a.latest != nil && !a.latest.over() && a.latest.choices[0].Stream == next.Stream {
			m = a.latest.choices[0]
		}
		m.addDamage(damage, false)
	}
	a.damage = a.damage[:0]
}

func (a *Assembler) placeLastDamage() {
	for _, damage := range a.damage {
		if a.latest != nil {
			a.latest.choices[0].addDamage(damage, true)
		}
	}
	a.damage = a.damage[:0]
}

func (m *Message) addDamage(damage source.Damage, atEnd bool) {
	gap := Gap{Kind: Unreadable, After: len(m.Records), Line: int(damage.Line), Span: damage.Span}
	switch text := m.store.Bytes(damage.Span); {
	case damage.Kind == source.Elided:
		gap.Kind = Elided
	case damage.Kind == source.Unfinished && atEnd:
		gap.Kind = Cut
	default:
		gap.Harmless = len(text) > 0 && !bytes.ContainsAny(text, `"'{}`)
	}
	m.Gaps = append(m.Gaps, gap)
}

// hideWithin notes that the newest event has lost data to an elision.
func (m *Message) hideWithin() {
	if last := len(m.Gaps) - 1; last >= 0 && m.Gaps[last].Within && m.Gaps[last].After == m.now()-1 {
		return
	}
	record := m.Records[m.now()-1]
	gap := Gap{Kind: Elided, After: m.now() - 1, Line: int(record.Line), Span: record.Span, Within: true}
	if record.Flags&source.Shallow != 0 {
		gap.Kind = Shallow
	}
	m.Gaps = append(m.Gaps, gap)
}
