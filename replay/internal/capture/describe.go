package capture

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// shownText is how many bytes of capture text stand in a title or a row.
const shownText = 80

// Title names a block in a list or a heading.
func Title(b *assembly.Block) string {
	switch {
	case b.Kind.IsCall() && b.Name != "":
		return wtf8.Head(b.Name, shownText)
	case b.Kind.IsCall():
		return fmt.Sprintf("call %d (no name)", b.Call+1)
	case b.Kind == event.TextBlock:
		return "text"
	case b.Kind == event.ThinkingBlock:
		return "thinking"
	case b.Type != "":
		return wtf8.Head(b.Type, shownText)
	}
	return "block"
}

// Size says how long a call's text is, and in how many fragments it came.
func Size(call *assembly.Block) string {
	if call.Fragments == 0 {
		return phrase.Count(call.Length(), "character")
	}
	return phrase.Count(call.Length(), "character") + " in " + phrase.Count(call.Fragments, "fragment")
}

// Description is an event as one row of a list.
type Description struct {
	Block string // the title of the block that it concerns
	Text  string // what it brought, made visible
}

// Describe sums up event n.
func (m Message) Describe(n int) (d Description) {
	const longestTyped = 4 << 10 // a longer event is not parsed only to name it
	record := m.Records[n-1]
	hasBlock := record.Block != assembly.NoBlock
	if hasBlock {
		b := m.Blocks[record.Block]
		d.Block = Title(b)
		if first, end := b.PiecesAt(n-1), b.PiecesAt(n); end > first {
			d.Text = cmp.Or(wtf8.Head(b.Raw[b.StartOf(first):b.StartOf(end)], shownText), "(empty)")
			return d
		}
	}
	switch payload := m.Payload(n); {
	case n == m.Failure.Event:
		d.Text = wtf8.Head(m.Failure.Word+" "+m.Failure.Detail, shownText)
	case n == m.StopReason.Event:
		d.Text = wtf8.Head(m.StopReason.Word, shownText)
	case hasBlock:
	case m.IsHistory:
		d.Text = wtf8.Head(bytes.Join(bytes.Fields(scan.Head(payload, longestTyped)), []byte(" ")), shownText)
	case scan.At(payload, 0) != '{':
		d.Text = wtf8.Head(payload, shownText)
	case len(payload) < longestTyped:
		d.Text = wtf8.Head(dialect.TypeOf(jsonscan.Parse(payload)), shownText)
	}
	return d
}
