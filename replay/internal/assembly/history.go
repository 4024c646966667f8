package assembly

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Moment is a call as it stood after some event.
type Moment struct {
	State  State
	Parse  jsonscan.Status
	Pieces int // how many had arrived
	End    int // their length in bytes
	Length int // and in UTF-16 code units
}

// At looks up the call's history. Nothing is replayed.
func (b *Block) At(n int) Moment {
	pieces := b.PiecesAt(n)
	last := b.Before(pieces)
	at := Moment{State: b.State, Pieces: pieces, End: int(last.End), Length: int(last.Units)}
	at.Parse = b.Scanner.StatusAt(b.Raw, at.End)
	switch {
	case n >= b.Settled:
	case b.Kind != event.FreeTextCall && at.End > b.first && (!b.Scanner.Failed() || b.Scanner.Pos() > b.first):
		at.State = Partial
	default:
		at.State = Streaming
	}
	if b.Kind == event.FreeTextCall && at.State == Complete {
		at.Parse = jsonscan.Complete
	}
	return at
}
