package assembly

import (
	"strconv"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

func (m *Message) signal(e *event.Event) {
	said := Signal{m.now(), e.Word, e.Detail}
	switch e.Kind {
	case event.Start:
		if m.Start.Event > 0 {
			m.depart(DuplicateStart, nil, "", "")
		}
		first(&m.Start, said)
	case event.Role:
		first(&m.Role, said)
	case event.StopReason:
		m.stopReason(e, said)
	case event.End:
		m.ends++
		first(&m.End, said)
	case event.Error:
		if m.Failure.Detail == "" {
			m.Failure = said
		}
	case event.Cancel:
		m.cancel(said, e.Incomplete)
	case event.Unknown:
		m.depart(UnknownEvent, nil, e.Word, "")
	}
}

func first(signal *Signal, said Signal) {
	if signal.Event == 0 {
		*signal = said
	}
}

func (m *Message) stopReason(e *event.Event, said Signal) {
	if m.stops++; m.End.Event > 0 && m.StopReason.Event == 0 {
		m.depart(EventAfterEnd, nil, "", "")
	}
	if m.Stop <= event.ToolUse { // a later "stop" does not undo a cut
		m.StopReason, m.Stop = said, e.Stop
	}
	switch e.Stop {
	case event.Failed:
		first(&m.Failure, said)
	case event.Aborted:
		m.cancel(said, false)
	}
}

// cancel marks the open blocks. If only they are dropped, the message goes on.
func (m *Message) cancel(said Signal, onlyBlocks bool) {
	for _, b := range m.Blocks[m.uncancelled:] {
		if b.Closed == 0 {
			b.Cancelled, b.Settled = true, said.Event
		}
	}
	m.uncancelled = len(m.Blocks)
	if !onlyBlocks {
		first(&m.Cancel, said)
	}
}

// content notes that a block changed after the message said it was finished.
func (m *Message) content() {
	switch {
	case m.End.Event > 0 && m.End.Event < m.now():
		m.depart(EventAfterEnd, nil, "", "")
	case m.StopReason.Event > 0 && m.StopReason.Event < m.now() && !m.Rules.RepeatsStop:
		m.depart(StopReasonEarly, nil, m.StopReason.Word, strconv.Itoa(m.StopReason.Event))
	}
}
