package assembly

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// Assembler sorts frames into messages and applies their events.
type Assembler struct {
	Store  *source.Store
	Events int // recorded so far, in all messages

	// ByID keeps responses apart by their id alone. That is wrong where a
	// server gives each chunk a new id, so it is for a second pass, once the
	// first has found that the ids are Tangled.
	ByID bool

	messages  []*Message
	responses []*response
	exchange  *source.Exchange
	lanes     map[laneKey]*lane
	lane      *lane
	latest    *response
	ids       map[string]*idFacts
	damage    []source.Damage
	frames    int
	era       int // moves on with whatever could change where a delta goes
}

// Begin starts a new body.
func (a *Assembler) Begin(exchange *source.Exchange) {
	a.placeLastDamage()
	a.era = -1
	a.exchange, a.lanes, a.lane, a.latest, a.ids = exchange, nil, nil, nil, nil
}

// Add applies one frame. It reports false for a repeat of something streamed.
func (a *Assembler) Add(frame *source.Frame, b *event.Batch) bool {
	r := a.route(frame, b)
	if r == nil {
		return false
	}
	a.frames++
	a.era = a.frames
	if len(b.Events) == 0 {
		a.applyToAll(r, frame, b, &event.Event{})
	}
	for i := range b.Events {
		e := &b.Events[i]
		if len(r.choices) == 1 && (e.Choice == event.AllChoices || e.Choice == r.choices[0].Choice) {
			a.apply(r.choices[0], frame, b, e)
		} else if e.Choice == event.AllChoices {
			a.applyToAll(r, frame, b, e)
		} else {
			a.apply(a.choice(r, e.Choice), frame, b, e)
		}
	}
	r.lastFrame, a.latest = a.frames, r
	return true
}

// Latest returns the first message of the response that took the latest frame, or nil.
func (a *Assembler) Latest() *Message {
	if a.latest == nil || len(a.latest.choices) == 0 || len(a.latest.choices[0].Records) == 0 {
		return nil
	}
	return a.latest.choices[0]
}

func (a *Assembler) applyToAll(r *response, frame *source.Frame, b *event.Batch, e *event.Event) {
	if len(r.choices) == 0 {
		a.choice(r, 0)
	}
	for _, m := range r.choices {
		a.apply(m, frame, b, e)
	}
}

func (a *Assembler) choice(r *response, choice int) *Message {
	if len(r.choices) > 0 && r.choices[0].Choice == choice {
		return r.choices[0]
	}
	m := r.byChoice[choice]
	if m == nil {
		m = &Message{Rules: r.rules, Exchange: a.exchange, Response: r.number, Choice: choice, ID: r.id, Stream: a.lane.key.stream}
		m.store = a.Store
		if len(r.choices) > 0 {
			put(&r.byChoice, choice, m)
		}
		r.choices, a.messages = append(r.choices, m), append(a.messages, m)
	}
	return m
}

func (a *Assembler) apply(m *Message, frame *source.Frame, b *event.Batch, e *event.Event) {
	if m.frame != a.frames {
		if m.frame = a.frames; len(a.damage) > 0 {
			a.placeDamage(m)
		}
		a.Events++
		m.record(frame, b)
	}
	m.apply(e)
}

// Finish returns the messages in order of first appearance.
func (a *Assembler) Finish() []*Message {
	a.placeLastDamage()
	for _, r := range a.responses {
		r.judgeSuccession()
	}
	return a.messages
}
