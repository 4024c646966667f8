package assembly

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// idFacts is what the frames with one response id have held.
type idFacts struct {
	frames           int
	hasRole, hasStop bool
	holder           *response
}

func (t *router) noteID(r *response, b *event.Batch, hasNewID bool) {
	if r.facts == nil || hasNewID {
		if t.ids[b.Response] == nil {
			put(&t.ids, b.Response, &idFacts{})
		}
		r.id, r.facts = b.Response, t.ids[b.Response]
		if r.facts.holder != r {
			r.facts.holder = r
			r.ids = append(r.ids, r.facts)
		}
	}
	facts := r.facts
	facts.frames++
	for i := range b.Events {
		facts.hasRole = facts.hasRole || b.Events[i].Kind == event.Role
		facts.hasStop = facts.hasStop || b.Events[i].Kind == event.StopReason
	}
}

// NeedsRoutingByID reports that one response took the frames of two: ids that
// each last, and each have an opening or a stop reason of their own.
//
//	{"id":"a","choices":[{"delta":{"role":"assistant"}}]}
//	{"id":"b","choices":[{"delta":{"role":"assistant"}}]}
//	{"id":"a",…}  {"id":"b",…}
func (a *Assembler) NeedsRoutingByID() bool {
	return slices.ContainsFunc(a.router.responses, (*response).holdsSeveral)
}

func (r *response) holdsSeveral() bool {
	opened, stopped := 0, 0
	for _, id := range r.ids {
		lasts := id.frames > 1
		isWholeInOneFrame := id.hasStop && !r.rules.OpensWithRole
		if id.hasRole && (lasts || isWholeInOneFrame) {
			opened++
		}
		if id.hasStop && lasts {
			stopped++
		}
	}
	return opened > 1 || stopped > 1
}

// judgeSuccession tells a restart from requests that ran side by side. Both look
// like a start before the end; after a restart, the events that follow are in order.
func (r *response) judgeSuccession() {
	m := r.first()
	if r.rules.OpensWithRole && m.ends > 1 && m.stops > 1 {
		m.Mixed = true
	}
	if !r.wasAbandoned() {
		return
	}
	next := r.successor.first()
	mixed := r.successor.leadsToDisorder()
	for _, choice := range r.choices {
		choice.Mixed, choice.Restarted, choice.RestartLine = mixed, !mixed, next.Line(1)
	}
	next.Mixed = next.Mixed || mixed
}

// wasAbandoned reports a response that got no frame after its successor began, for no reason that the capture shows.
func (r *response) wasAbandoned() bool {
	if r.successor == nil || r.lastFrame > r.succeededAt {
		return false
	}
	if hasOwnPrefix := r.prefixRecurs && r.prefix != r.successor.prefix; hasOwnPrefix {
		return false
	}
	m := r.first()
	endIsElided := slices.ContainsFunc(m.Holes, func(h Hole) bool {
		return h.Kind == Elided && h.After == len(m.Records)
	})
	return !endIsElided
}

// leadsToDisorder looks for the response that took everyone's events.
func (r *response) leadsToDisorder() bool {
	const maxSideBySide = 64
	for hops := 0; r != nil && hops <= maxSideBySide; hops++ {
		if r.first().isDisordered() {
			return true
		}
		r = r.successor
	}
	return false
}

// isDisordered reports signs that a message took another request's events too.
func (m *builder) isDisordered() bool {
	if m.ends > 1 || m.stops > 1 && m.Rules.Start != "" {
		return true
	}
	return m.hasDeparted(DuplicateStart) || m.hasDeparted(DeltaAfterStop) || m.hasDeparted(OrphanStop)
}
