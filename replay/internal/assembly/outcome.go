package assembly

import (
	"slices"
	"sort"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// State is a call's state, as the report names it.
type State string

// The call states. The first two occur only while stepping.
const (
	Streaming   State = "streaming"
	Partial     State = "partial"
	Complete    State = "complete"
	Unconfirmed State = "unconfirmed"
	Truncated   State = "truncated"
	Cancelled   State = "cancelled"
	Invalid     State = "invalid"
)

// Outcome is how a call turned out, judged on all of its fragments.
type Outcome struct {
	State         State
	Scanner       jsonscan.Scanner // after the whole text
	Parse         jsonscan.Status
	Final         bool   // the stream marked it final
	Gapped        bool   // events are missing where its fragments would be
	Mismatch      *Whole // a final snapshot that the text contradicts
	FirstComplete int    // the first event after which the text was a whole object
	Settled       int    // the event from which State holds
	first         int    // offset of the first byte that is no white space
}

// Input returns the input as JSON text, or nil where there is none.
func (b *Block) Input() []byte {
	switch {
	case b.Kind == event.FreeTextCall:
		return nil
	case b.Parse == jsonscan.Complete:
		return b.Raw
	case b.Parse == jsonscan.Empty && b.State == Complete:
		return []byte("{}")
	}
	return nil
}

// IsObject reports that the text is one whole JSON object.
func (b *Block) IsObject() bool { return b.Parse == jsonscan.Complete && b.Raw[b.first] == '{' }

// Judge settles a call. It leaves the call's tokens in doc, for the checks.
func (m *Message) Judge(b *Block, doc *jsonscan.Doc) jsonscan.Value {
	m.chooseText(b)
	var root jsonscan.Value
	if b.first = jsonscan.SkipSpace(b.Raw, 0); b.Kind != event.FreeTextCall {
		root = doc.Parse(b.Raw)
		b.Scanner = doc.Scanner.Clone()
		b.Parse = b.Scanner.Status()
		b.FirstComplete = b.firstCompleteEvent()
	}
	last := b.Before(len(b.Pieces))
	final := b.Closed
	if b.Implicit && final == 0 {
		if final = m.StopReason.Event; m.Rules.StopReason == "" {
			final = m.End.Event
		}
		if m.Stop == event.Failed || b.Cancelled {
			final = 0
		}
	}
	b.Final = final > 0 && !b.Withdrawn
	b.Gapped = b.Gapped || m.gapIn(b, final)
	for i := range b.Snapshots {
		text := b.Snapshots[i].Text
		agrees := jsonscan.SameValue(b.Raw, text) || m.Rules.ParsedSnapshot && !b.Gapped && b.IsObject() && sharedKeysAgree(root, jsonscan.Parse(text))
		if !agrees {
			b.Mismatch = &b.Snapshots[i]
			break
		}
	}
	if len(b.Snapshots) > 0 && b.Mismatch == nil {
		b.Gapped = false
	}

	b.State = m.stateOf(b)
	switch {
	case b.State == Cancelled:
	case b.State == Truncated && m.Stop.Cuts() && !b.Withdrawn:
		b.Settled = m.StopReason.Event
	case final > 0:
		b.Settled = final
	case m.Failure.Event > 0:
		b.Settled = m.Failure.Event
	default:
		b.Settled = len(m.Records)
	}
	b.Settled = max(b.Settled, int(last.Event), b.Opened)
	return root
}

// sharedKeysAgree compares two values, apart from keys that only one of them has.
func sharedKeysAgree(a, b jsonscan.Value) bool {
	if a.Kind() != b.Kind() || a.Kind() < jsonscan.Array {
		return jsonscan.SameValue(a.Raw(), b.Raw())
	}
	others := map[string]jsonscan.Value{}
	for key, member := range b.Members() {
		others[string(key.Text())] = member
	}
	for key, member := range a.Members() {
		if other := others[string(key.Text())]; other.Exists() && !sharedKeysAgree(member, other) {
			return false
		}
	}
	return slices.EqualFunc(slices.Collect(a.Items()), slices.Collect(b.Items()), sharedKeysAgree)
}

// chooseText falls back on a whole input where the fragments brought no text.
func (m *Message) chooseText(b *Block) {
	switch {
	case len(b.Raw) > 0:
	case len(b.Snapshots) > 0 && (b.startInput.Text == nil || !jsonscan.SameValue(b.startInput.Text, b.Snapshots[0].Text)):
		b.adopt(b.Snapshots[0], FromSnapshot)
	case b.startInput.Text != nil && m.Rules.ValueInput:
		b.adopt(b.startInput, FromValue)
	case b.startInput.Text != nil:
		b.adopt(b.startInput, FromStart)
	}
}

func (b *Block) firstCompleteEvent() int {
	end := b.Scanner.ValueEnd()
	if end == 0 || b.Raw[b.first] != '{' {
		return 0
	}
	n := b.EventOf(end - 1)
	if b.Scanner.StatusAt(b.Raw, int(b.Before(b.PiecesAt(n)).End)) != jsonscan.Complete {
		return 0
	}
	return n
}

func (m *Message) gapIn(b *Block, final int) bool {
	from, to := b.Opened-1, len(m.Records)+1
	switch {
	case b.IsObject() && b.Origin != FromValue:
		from, to = b.EventOf(b.first), b.FirstComplete
	case final > 0:
		to = max(final, int(b.Before(len(b.Pieces)).Event))
	}
	const maxHarmless = 64 // past so many, the stream is not to be trusted
	for i, gap := range m.Gaps[sort.Search(len(m.Gaps), func(i int) bool { return m.Gaps[i].After >= from }):] {
		if gap.After >= to {
			break
		}
		// A gap just before the start matters only if the start itself was lost.
		if i == maxHarmless || !gap.Harmless && gap.Kind != Cut && (gap.After >= b.Opened || gap.Within || b.Name == "") {
			return true
		}
	}
	return false
}

func (m *Message) stateOf(b *Block) State {
	freeText := b.Kind == event.FreeTextCall
	isLast := b.Number == len(m.Blocks)-1
	// An empty text is cut only if nothing else says that the call had ended.
	emptyCut := len(b.Raw) == 0 && isLast && !m.Rules.ValueInput && (m.Stop != event.Paused || b.Closed == 0)
	unfinished := b.Parse == jsonscan.Prefix || freeText && isLast && (b.Closed == 0 || b.Withdrawn)
	switch {
	case b.Cancelled:
		return Cancelled
	case m.Stop.Cuts() && (unfinished || emptyCut || len(b.Raw) == 0 && isLast && b.Closed == 0), b.Withdrawn && (unfinished || len(b.Raw) == 0):
		return Truncated
	case b.IsObject(), freeText && len(b.Raw) > 0:
		if !b.Final || b.Gapped || b.Mismatch != nil || m.Mixed {
			return Unconfirmed
		}
		return Complete
	case len(b.Raw) == 0 && b.Final && !b.Gapped && !m.Mixed && !b.Orphan && !(m.MidCall && b.Call == 0):
		return Complete
	}
	return Invalid
}
