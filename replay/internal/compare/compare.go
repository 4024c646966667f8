// Package compare sets two captures of one response side by side, whatever
// their dialects and chunkings.
package compare

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// Comparison says how capture B differs from capture A.
type Comparison struct {
	Equal   bool   `json:"equal"`
	Summary string `json:"summary"`
	Items   []Item `json:"items"` // one per pair of calls, then the stop reasons
}

// Item is a pair of calls with their first difference, or a rewritten stop reason.
type Item struct {
	Kind string `json:"kind"` // "equal", or what happened
	Text string `json:"text"`
	A    *Place `json:"a,omitempty"`
	B    *Place `json:"b,omitempty"`
}

// Place is an event in one of the captures.
type Place struct {
	Message int  `json:"message"`
	Call    *int `json:"call,omitempty"`
	Event   int  `json:"event"`
	Line    int  `json:"line,omitempty"`
}

// IsEqual reports an item that found no difference.
func (i Item) IsEqual() bool { return i.Kind == Equal }

// Equal is the kind of an item that found no difference.
const Equal = "equal"

type call struct {
	*assembly.Block
	message *assembly.Message
	number  int // of the message
	partner *call
}

func (c *call) at(event int) *Place { return &Place{c.number, &c.Call, event, c.message.Line(event)} }
func (c *call) title() string       { return phrase.Code(capture.Title(c.Block)) }

// text is what to compare: the input, or the raw text where there is none.
func (c *call) text() []byte {
	if input := c.Input(); input != nil {
		return input
	}
	return c.Raw
}

func callsOf(c *capture.Capture) (calls []*call) {
	for n, m := range c.Messages {
		for _, b := range m.Calls {
			calls = append(calls, &call{Block: b, message: m.Message, number: n})
		}
	}
	return calls
}

// Captures compares the calls of a and b, and their stop reasons.
func Captures(a, b *capture.Capture) Comparison {
	before, after := callsOf(a), callsOf(b)
	pair(before, after)
	result := Comparison{Items: []Item{}}
	merged := mergers(before)
	for _, c := range before {
		switch into := merged[c]; {
		case c.partner == nil && into != nil:
			at := into.EventOf(bytes.LastIndex(into.Raw, c.Raw))
			result.add(Item{"call-merged", fmt.Sprintf("%s was merged into %s.", c.title(), into.title()), c.at(c.Opened), into.at(at)})
		case c.partner == nil:
			result.add(Item{"call-dropped", c.title() + " is missing from B.", c.at(c.Opened), nil})
		case into == nil:
			result.add(difference(c, c.partner))
		}
	}
	for _, c := range after {
		if c.partner == nil {
			result.add(Item{"call-added", c.title() + " is only in B.", nil, c.at(c.Opened)})
		}
	}
	for n := 0; n < len(a.Messages) && len(a.Messages) == len(b.Messages); n++ {
		if x, y := a.Messages[n].Message, b.Messages[n].Message; !sameStop(x, y) {
			result.add(Item{"stop-reason-changed", fmt.Sprintf("The stop reason was rewritten: %s in A, %s in B.", stopWord(x), stopWord(y)), stopPlace(x, n), stopPlace(y, n)})
		}
	}
	if first := slices.IndexFunc(result.Items, func(item Item) bool { return item.Kind != Equal }); first >= 0 {
		result.Summary = "Different: " + result.Items[first].Text
	} else {
		result.Equal, result.Summary = true, fmt.Sprintf("Equal: both captures give the same %s.", phrase.Count(len(before), "call"))
	}
	return result
}

func (c *Comparison) add(item Item) { c.Items = append(c.Items, item) }

// pair matches calls by ever weaker likeness, each time in order.
func pair(before, after []*call) {
	value := func(c *call) string {
		if root := jsonscan.Parse(c.text()); root.Exists() {
			return string(root.Canonical(nil))
		}
		return string(wtf8.Join(c.Raw))
	}
	for _, likeness := range []func(*call) string{
		func(c *call) string { return c.ID },
		func(c *call) string { return c.Name + "\x00" + value(c) },
		func(c *call) string { return c.Name },
		value,
	} {
		waiting := map[string][]*call{}
		for _, c := range after {
			if c.partner == nil {
				key := likeness(c)
				waiting[key] = append(waiting[key], c)
			}
		}
		delete(waiting, "")
		for _, c := range before {
			if c.partner != nil || len(waiting) == 0 {
				continue
			}
			if key := likeness(c); len(waiting[key]) > 0 {
				c.partner, waiting[key] = waiting[key][0], waiting[key][1:]
				c.partner.partner = c
			}
		}
	}
}

// mergers finds runs of calls in A whose texts stand joined in one call of B,
// and maps each of them to that call.
func mergers(before []*call) map[*call]*call {
	merged := map[*call]*call{}
	for i, c := range before {
		if c.partner == nil || len(c.partner.Raw) <= len(c.Raw) {
			continue
		}
		first := i
		for first > 0 && before[first-1].partner == nil && !bytes.HasPrefix(c.partner.Raw, before[first].Raw) {
			first--
		}
		rest, end := c.partner.Raw, first
		for ; end < len(before) && len(rest) > 0 && (end == i || before[end].partner == nil) && bytes.HasPrefix(rest, before[end].Raw); end++ {
			rest = bytes.TrimSpace(rest[len(before[end].Raw):])
		}
		for _, part := range before[first:end] {
			if len(rest) == 0 && end-first > 1 {
				merged[part] = c.partner
			}
		}
	}
	return merged
}

func difference(a, b *call) Item {
	opened := func(kind, text string) Item { return Item{kind, text, a.at(a.Opened), b.at(b.Opened)} }
	quote := func(text string) string { return phrase.Code(wtf8.Head(text, 80)) }
	bare := a.message.Rules.Bare || b.message.Rules.Bare
	ids := fmt.Sprintf("%s in A, %s in B", quote(a.ID), quote(b.ID))
	switch {
	case !jsonscan.SameValue(a.text(), b.text()) && len(a.Raw)+len(b.Raw) > 0:
		return textDifference(a, b)
	case a.Name != b.Name && !bare:
		return opened("name-changed", fmt.Sprintf("The name was rewritten: %s in A, %s in B.", a.title(), b.title()))
	case a.ID != b.ID && a.message.Rules.Name == b.message.Rules.Name:
		return opened("id-changed", fmt.Sprintf("The id of %s was rewritten: %s.", a.title(), ids))
	case a.State != b.State && !bare:
		return Item{"state-changed", fmt.Sprintf("%s has the same text, but is %s in A and %s in B.", a.title(), a.State, b.State), a.at(a.Settled), b.at(b.Settled)}
	case a.ID != b.ID && !bare: // a translation makes ids in its own form
		return opened(Equal, fmt.Sprintf("%s is equal, apart from its id, which the translation rewrote: %s.", a.title(), ids))
	}
	return opened(Equal, a.title()+" is equal.")
}

// sameStop compares meanings, since each dialect has its own words.
func sameStop(a, b *assembly.Message) bool {
	for _, m := range []*assembly.Message{a, b} {
		if m.Rules.StopReason == "" && m.StopReason.Event == 0 {
			return true
		}
	}
	switch {
	case a.Rules.Name == b.Rules.Name:
		return a.StopReason.Word == b.StopReason.Word
	case (a.StopReason.Event == 0) != (b.StopReason.Event == 0):
		return false
	case a.Rules.ToolStop == "" || b.Rules.ToolStop == "":
		return max(a.Stop, event.ToolUse) == max(b.Stop, event.ToolUse)
	}
	return min(a.Stop, event.Filter) == min(b.Stop, event.Filter) // a refusal translates as a filter
}

func stopWord(m *assembly.Message) string {
	if m.StopReason.Event == 0 {
		return "none"
	}
	return phrase.Code(wtf8.Head(m.StopReason.Word, 80))
}

func stopPlace(m *assembly.Message, number int) *Place {
	n := m.StopReason.Event
	if n == 0 {
		n = len(m.Records)
	}
	return &Place{Message: number, Event: n, Line: m.Line(n)}
}

func (p *Place) String() string {
	if p.Line == 0 {
		return fmt.Sprintf("message %d, event %d", p.Message+1, p.Event)
	}
	return fmt.Sprintf("message %d, event %d, line %d", p.Message+1, p.Event, p.Line)
}
