package capture

import (
	"fmt"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// Title names a block in a list or a heading.
func Title(b *assembly.Block) string {
	switch {
	case b.Kind.IsCall() && b.Name != "":
		return wtf8.Head(b.Name, 80)
	case b.Kind.IsCall():
		return fmt.Sprintf("call %d (no name)", b.Call+1)
	case b.Kind == event.TextBlock:
		return "text"
	case b.Kind == event.ThinkingBlock:
		return "thinking"
	case b.Type != "":
		return wtf8.Head(b.Type, 80)
	}
	return "block"
}

// Description is an event as one row of a list.
type Description struct {
	Block string // the title of the block that it concerns
	Text  string // what it brought, made visible
}

// Describe sums up event n.
func (m Message) Describe(n int) (d Description) {
	const shown = 80
	record := m.Records[n-1]
	if record.Block != assembly.NoBlock {
		b := m.Blocks[record.Block]
		d.Block = Title(b)
		if first, end := b.PiecesAt(n-1), b.PiecesAt(n); end > first {
			if d.Text = wtf8.Head(b.Raw[b.Before(first).End:b.Before(end).End], shown); d.Text == "" {
				d.Text = "(empty)"
			}
			return d
		}
	}
	switch payload := m.Payload(n); {
	case n == m.Failure.Event:
		d.Text = wtf8.Head(m.Failure.Word+" "+m.Failure.Detail, shown)
	case n == m.StopReason.Event:
		d.Text = wtf8.Head(m.StopReason.Word, shown)
	case record.Block == assembly.NoBlock && len(payload) > 0 && payload[0] != '{':
		d.Text = wtf8.Head(payload, shown)
	case record.Block == assembly.NoBlock && len(payload) < 4<<10:
		d.Text = wtf8.Head(jsonscan.Parse(payload).Get("type").Bytes(), shown)
	}
	return d
}

// Standing answers "may I run this call?" in its three parts.
type Standing struct {
	Parsed, Final bool
	FreeText      bool
	Schema        check.Validity
}

// Standing tells which of the three hold for a call after event n.
func (m Message) Standing(call *assembly.Block, n int) Standing {
	at := call.At(n)
	s := Standing{Parsed: at.Parse == jsonscan.Complete || at.State == assembly.Complete, FreeText: call.Kind == event.FreeTextCall}
	if n >= call.Settled {
		s.Final, s.Schema = call.Final && at.State != assembly.Unconfirmed && at.State != assembly.Truncated, m.Validity[call.Call]
	}
	return s
}

// Words says the three parts plainly.
func (s Standing) Words() []string {
	words := []string{"not parsed", "not final", "schema not checked"}
	if s.FreeText {
		words[0] = "free text, not JSON"
	} else if s.Parsed {
		words[0] = "parsed"
	}
	if s.Final {
		words[1] = "final"
	}
	if schema, checked := schemaWords[s.Schema]; checked {
		words[2] = schema
	}
	return words
}

var schemaWords = map[check.Validity]string{
	check.Valid: "valid against its schema", check.ValidInPart: "valid, but a pattern could not be checked",
	check.NotValid: "breaks its schema", check.UnknownTool: "not an offered tool", check.SchemaUnknown: "schema could not be applied",
}

// Valid reports that the input was found valid against its schema.
func (s Standing) Valid() bool { return s.Schema == check.Valid }

// Invalid reports that the input breaks its schema, or that its tool was not offered.
func (s Standing) Invalid() bool { return s.Schema == check.NotValid || s.Schema == check.UnknownTool }
