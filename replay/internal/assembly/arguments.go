package assembly

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

var bareRules = event.Rules{Name: "arguments", Title: "Arguments only", Bare: true}

// OfArguments makes a message of one event, from one call's joined text.
func OfArguments(store *source.Store, text []byte, line int) *Message {
	m := &Message{Rules: &bareRules, Records: []Record{{Span: store.Add(text), Line: int32(line), Kind: event.Fragment}}}
	m.store = store
	b := m.open(&event.Event{Block: event.ClientCall})
	b.appendBytes(1, text)
	b.Fragments = 1
	// Nothing says whether a prefix was meant to go on, so only that stays open.
	if b.Scanner.Feed(text) != jsonscan.Prefix {
		b.Closed = 1
	}
	return m
}
