package pipeline

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// remarks is the room in which a value is compared with the event before it.
type remarks struct {
	doc            jsonscan.Doc
	latest, second event.Batch
}

// Remark tells the stream from what a log or a bug report says beside it: some
// other error, the call as far as it has got, or the same event printed again.
func (p *pipeline) Remark(value jsonscan.Value, unlike source.Unlike) bool {
	d, failure := p.classify(value, 0)
	m := p.assembler.Latest()
	switch {
	case d == nil || m == nil:
		return false
	case failure:
		// An SDK's exception quotes the provider's error object, and Gemini sends
		// one with no marker, even after a stop reason.
		finished := m.End.Event > 0 || m.StopReason.Event > 0 && unlike.Margin && !m.Rules.RepeatsStop
		return finished || unlike.Margin && value.Get("error").Kind() == jsonscan.String && !value.Get("type").Exists()
	}
	r := &p.remarks
	if d.Translate(value, &r.second); r.second.Piece && p.sawWhole {
		return true
	}
	const maxShrinking = 16 // a long event must not be parsed again for each of many short lines
	latest := m.Payload(len(m.Records))
	if !unlike.Framing || d != p.current || len(latest) > maxShrinking*len(value.Raw()) {
		return false
	}
	d.Translate(r.doc.Parse(latest), &r.latest)
	return r.latest.Response == r.second.Response && slices.EqualFunc(r.latest.Events, r.second.Events, sameEvent)
}

func sameEvent(a, b event.Event) bool {
	sameValue := a.Value.Empty() && b.Value.Empty() || a.Value.Exists() && b.Value.Exists() && jsonscan.SameValue(a.Value.Raw(), b.Value.Raw())
	a.Value, b.Value = jsonscan.Value{}, jsonscan.Value{}
	return sameValue && a == b
}
