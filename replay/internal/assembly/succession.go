package assembly

import (
	"slices"
)

// Tangled reports that one response took the frames of two: ids that each
// last, and each have an opening or a stop reason of their own.
func (a *Assembler) Tangled() bool {
	for _, r := range a.responses {
		opened, stopped := 0, 0
		for _, id := range r.ids {
			if id.opens && (id.frames > 1 || id.stops && !r.rules.OpensWithRole) {
				opened++
			}
			if id.stops && id.frames > 1 {
				stopped++
			}
		}
		if max(opened, stopped) > 1 {
			return true
		}
	}
	return false
}

// judgeSuccession tells a restart from requests that ran side by side.
func (r *response) judgeSuccession() {
	m := r.choices[0]
	if r.rules.OpensWithRole && m.ends > 1 && m.stops > 1 {
		m.Mixed = true
	}
	next := r.successor
	if next == nil || r.lastFrame > r.supersededAt || r.hintRepeated && r.hint != next.hint {
		return
	}
	if slices.ContainsFunc(m.Gaps, func(g Gap) bool { return g.After == len(m.Records) && g.Kind == Elided }) {
		return
	}
	last := next
	for hops := 0; last.successor != nil && !last.choices[0].disordered() && hops < maxSideBySide; hops++ {
		last = last.successor
	}
	for _, choice := range r.choices {
		choice.Mixed = last.choices[0].disordered()
		choice.Restarted, choice.RestartLine = !choice.Mixed, next.choices[0].Line(1)
	}
	next.choices[0].Mixed = next.choices[0].Mixed || m.Mixed
}

// maxSideBySide bounds the search for the response that took everyone's events.
const maxSideBySide = 64

// disordered reports signs that a message took another request's events too.
func (m *Message) disordered() bool {
	return m.ends > 1 || m.stops > 1 && m.Rules.Start != "" || m.hasDeparted(DuplicateStart) || m.hasDeparted(DeltaAfterStop) || m.hasDeparted(OrphanStop)
}
