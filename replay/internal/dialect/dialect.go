// Package dialect recognises each provider's payloads and translates them into
// neutral events. A provider is one file and one entry in All.
//
// A translation depends on its payload alone. That is what lets the engine
// reuse it for a frame of the same shape.
package dialect

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

type value = jsonscan.Value

// Context is what is known of a payload's surroundings.
type Context struct {
	Current *Dialect // of the event before, if any
	Nested  bool     // found inside another value, where look-alikes abound
}

// Dialect is one provider's stream format.
type Dialect struct {
	event.Rules
	recognises func(payload value, current bool, c Context) bool
	translate  func(payload value, b *event.Batch)
}

// All lists the dialects. No payload has two takers.
var All = []*Dialect{Anthropic, Chat, Responses, Gemini, Interactions, Converse, Ollama, Cohere, VercelUI, AGUI, ClaudeCode}

// Recognises reports whether the payload is an event of this dialect.
func (d *Dialect) Recognises(payload value, c Context) bool {
	return d.recognises(payload, c.Current == d, c)
}

// Recognise returns the dialect of a payload, or nil.
func Recognise(payload value, c Context) *Dialect {
	if payload.Kind() != jsonscan.Object {
		return nil
	}
	if c.Current != nil && c.Current.Recognises(payload, c) {
		return c.Current
	}
	for _, d := range All {
		if d != c.Current && d.Recognises(payload, c) {
			return d
		}
	}
	return nil
}

// Translate fills b with the payload's events.
func (d *Dialect) Translate(payload value, b *event.Batch) {
	d.reset(b)
	d.translate(payload, b)
}

func (d *Dialect) reset(b *event.Batch) { *b = event.Batch{Rules: &d.Rules, Events: b.Events[:0]} }

// TranslateUnknown fills b for a payload that no dialect defines.
func (d *Dialect) TranslateUnknown(payload value, b *event.Batch) {
	d.reset(b)
	b.Sequence = payload.Get("sequence_number")
	b.Add(event.Unknown).Word = either(payload, "type", "event_type").Str()
}

// TranslateAside fills b for a frame that says nothing.
func (d *Dialect) TranslateAside(b *event.Batch) { d.reset(b) }

// TranslateDone fills b for a [DONE] frame, which ends only Chat.
func (d *Dialect) TranslateDone(b *event.Batch) {
	d.reset(b)
	if d == Chat {
		b.Add(event.End)
	}
}

// either reads a field that SDKs spell in two ways.
func either(v value, key, other string) value {
	if found := v.Get(key); found.Set() {
		return found
	}
	return v.Get(other)
}

// words is a set of type names. Looking one up allocates nothing.
type words map[string]string

// setOf also enters its names in the vocabulary.
func setOf(names ...string) words {
	set := words{}
	for _, name := range names {
		set[name], vocabulary[name] = name, true
	}
	return set
}

// of returns v's text if it is in the set, else "".
func (w words) of(v value) string {
	if v.Kind() != jsonscan.String {
		return ""
	}
	return w[string(v.Bytes())]
}

func addCall(b *event.Batch, kind event.Kind, at event.Address, id, name, input value) *event.Event {
	e := b.AddAt(kind, at, event.ClientCall, input)
	e.ID, e.Name = event.FieldOf(id), event.FieldOf(name)
	return e
}

// addLooseText adds text in a dialect that has no text blocks.
func addLooseText(b *event.Batch, kind event.BlockKind, text value) {
	if text.Kind() != jsonscan.String {
		return
	}
	key := "text"
	if kind == event.ThinkingBlock {
		key = "thinking"
	}
	b.AddAt(event.Text, event.Address{Key: key}, kind, text).Implicit = true
}

func setChoice(events []event.Event, index value) {
	choice, _ := index.Int()
	for i := range events {
		events[i].Choice = max(choice, 0)
	}
}

func isObject(v value) bool { return v.Kind() == jsonscan.Object }

func isTrue(v value) bool { return v.Kind() == jsonscan.True }
