package assembly

import (
	"bytes"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// laneKey holds what firmly tells requests apart.
type laneKey struct {
	stream, agent string
	rules         *event.Rules
}

// lane is a succession of responses.
type lane struct {
	key     laneKey
	current *response
	byHint  map[string]*response
	byID    map[string]*response
}

// response is one model response: a message for each of its choices.
type response struct {
	number   int
	rules    *event.Rules
	id, hint string
	ids      []*idFacts // every id that its frames have had
	facts    *idFacts   // of id
	choices  []*Message
	byChoice map[int]*Message // all but the first

	lastFrame    int
	hintRepeated bool
	successor    *response // began before this one was over
	supersededAt int
}

type idFacts struct {
	frames       int
	opens, stops bool
	holder       *response
}

func (r *response) over() bool { return r.choices[len(r.choices)-1].over() }

// route returns the response that a frame belongs to, opening one if need be.
func (a *Assembler) route(frame *source.Frame, b *event.Batch) *response {
	l := a.lane
	if l == nil || l.key.rules != b.Rules || l.key.stream != frame.Stream || l.key.agent != b.Stream {
		if b.Echo && a.ids[b.Response] != nil && a.ids[b.Response].holder.rules != b.Rules {
			return nil
		}
		l = a.enterLane(laneKey{frame.Stream, b.Stream, b.Rules}, b)
	}
	r := l.current
	if r != nil && frame.Hint != "" {
		if frame.Hint == r.hint {
			r.hintRepeated = true
		} else if hinted := l.byHint[frame.Hint]; hinted != nil && !hinted.over() {
			r, hinted.hintRepeated = hinted, true
		}
	}
	newID := b.Response != "" && (r == nil || b.Response != r.id)
	if newID && (a.ByID || b.Echo) && l.byID[b.Response] != nil && !has(b, event.Start) {
		r, newID = l.byID[b.Response], false
	}
	if r == nil || (newID || len(b.Events) > 0 && b.Events[0].Kind == event.Start || r.choices[0].stops+r.choices[0].ends > 0) && a.opens(r, frame, b, newID) {
		r = a.open(l, frame, b)
	}
	if l.current = r; b.Response != "" {
		a.noteID(r, b)
	}
	return r
}

func (a *Assembler) enterLane(key laneKey, b *event.Batch) *lane {
	l := a.lanes[key]
	// A bare [DONE] or error belongs to the lane in use.
	if bare := len(b.Events) == 0 || b.Events[0].Kind >= event.End && b.Events[0].Kind != event.Start; l == nil && bare && a.lane != nil && a.lane.key.rules == key.rules && key.stream == "" {
		return a.lane
	}
	if l == nil {
		l = &lane{key: key}
		put(&a.lanes, key, l)
	}
	a.lane = l
	return l
}

func has(b *event.Batch, kinds ...event.Kind) bool {
	for i := range b.Events {
		if slices.Contains(kinds, b.Events[i].Kind) {
			return true
		}
	}
	return false
}

// opens decides whether a frame starts a new response.
func (a *Assembler) opens(r *response, frame *source.Frame, b *event.Batch, newID bool) bool {
	m := r.choices[0]
	switch {
	case b.Echo:
		return newID
	case has(b, event.Start):
		return len(m.Blocks) > 0 || m.over() || m.stops > 0 || m.Start.Event > 0 && (newID || r.hintRepeated && frame.Hint != r.hint)
	case b.Rules.Start != "" || !has(b, event.Role, event.Text, event.Entry, event.BlockStart):
		return false
	case newID && a.ByID:
		return true
	case !r.over():
		return false
	case !b.Rules.OpensWithRole:
		return newID || m.End.Event > 0
	case m.End.Event == 0 || !has(b, event.Role):
		return newID && (has(b, event.Role) || m.End.Event > 0)
	}
	// After [DONE], a role with no id, or the first frame over again, is a new request too.
	return newID || b.Response == "" || bytes.Equal(m.Payload(1), a.Store.Bytes(frame.Span))
}

func (a *Assembler) open(l *lane, frame *source.Frame, b *event.Batch) *response {
	r := &response{number: len(a.responses), rules: b.Rules, id: b.Response, hint: frame.Hint}
	if before := l.current; before != nil && !before.over() && !b.Echo && before.successor == nil {
		before.successor, before.supersededAt = r, a.frames
	}
	if frame.Hint != "" {
		put(&l.byHint, frame.Hint, r)
	}
	if b.Response != "" {
		put(&l.byID, b.Response, r)
	}
	a.responses = append(a.responses, r)
	return r
}

func (a *Assembler) noteID(r *response, b *event.Batch) {
	if r.facts == nil || r.id != b.Response {
		if r.id, r.facts = b.Response, a.ids[b.Response]; r.facts == nil {
			r.facts = &idFacts{}
			put(&a.ids, r.id, r.facts)
		}
		if r.facts.holder != r {
			r.facts.holder, r.ids = r, append(r.ids, r.facts)
		}
	}
	facts := r.facts
	facts.frames++
	for i := range b.Events {
		facts.opens = facts.opens || b.Events[i].Kind == event.Role
		facts.stops = facts.stops || b.Events[i].Kind == event.StopReason
	}
}
