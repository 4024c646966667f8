package assembly

import (
	"sort"
	"unicode/utf8"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// Piece is one entry in a block's history: how far its text reached at an event.
type Piece struct{ Event, End, Units int32 }

// Origin says how a call's input arrived.
type Origin uint8

// The origins.
const (
	FromFragments Origin = iota
	FromStart
	FromSnapshot
	FromValue // as the dialect means it to
)

// Whole is an input that one event gave in full.
type Whole struct {
	Event int
	Text  []byte
}

// Block is a tool call, or text, thinking or anything else that a message holds.
type Block struct {
	Kind event.BlockKind
	Type string // the provider's word
	event.Address
	Number int // position in Message.Blocks
	Call   int // position in Message.Calls

	ID, Name   string
	SecondName string // a name that came when the input was already whole
	Raw        []byte // WTF-8: the fragments, joined and never altered
	Pieces     []Piece
	Fragments  int
	Odd        bool // Raw holds U+FFFD or surrogate halves
	Origin     Origin
	Snapshots  []Whole // distinct final snapshots

	Opened, Closed int
	Orphan         bool // never started
	Implicit       bool // needs no start or stop
	Withdrawn      bool // stopped as incomplete
	Cancelled      bool
	Rejection      string // the stream's own complaint about the input

	Outcome

	units      int
	startInput Whole
	paths      *pathWriter
}

// Length is the text's length in UTF-16 code units.
func (b *Block) Length() int { return b.units }

// PiecesAt counts the pieces that had arrived by event n.
func (b *Block) PiecesAt(n int) int {
	return sort.Search(len(b.Pieces), func(i int) bool { return int(b.Pieces[i].Event) > n })
}

// PieceOf returns the index of the piece that holds a byte offset, or the last.
func (b *Block) PieceOf(offset int) int {
	return min(len(b.Pieces)-1, sort.Search(len(b.Pieces), func(i int) bool { return int(b.Pieces[i].End) > offset }))
}

// EventOf returns the event that brought the byte at offset.
func (b *Block) EventOf(offset int) int {
	if len(b.Pieces) == 0 {
		return b.Opened
	}
	return int(b.Pieces[b.PieceOf(offset)].Event)
}

// Before returns how far the text reached before piece i.
func (b *Block) Before(i int) Piece {
	if i <= 0 {
		return Piece{}
	}
	return b.Pieces[i-1]
}

// Piece returns the text of piece i.
func (b *Block) Piece(i int) []byte { return b.Raw[b.Before(i).End:b.Pieces[i].End] }

// UnitsAt counts the UTF-16 code units before a byte offset.
func (b *Block) UnitsAt(offset int) int {
	before := b.Before(b.PieceOf(offset))
	return int(before.Units) + wtf8.Units(b.Raw[before.End:offset])
}

func (b *Block) appendString(now int, text jsonscan.Value) {
	var measure jsonscan.Measure
	b.Raw, measure = text.AppendText(b.Raw)
	b.Odd = b.Odd || measure.Odd
	b.notePiece(now, measure.Units)
}

func (b *Block) appendBytes(now int, text []byte) {
	b.Raw = append(b.Raw, text...)
	b.Odd = true // not measured here, so the checks must look
	b.notePiece(now, wtf8.Units(text))
}

func (b *Block) notePiece(now, units int) {
	b.units += units
	b.Pieces = append(withRoom(b.Pieces), Piece{int32(now), int32(len(b.Raw)), int32(b.units)})
}

// adopt makes a whole input the text of a call whose fragments brought none.
func (b *Block) adopt(whole Whole, origin Origin) {
	later := append([]Piece(nil), b.Pieces[b.PiecesAt(whole.Event):]...)
	b.Pieces = b.Pieces[:len(b.Pieces)-len(later)]
	b.appendBytes(whole.Event, whole.Text)
	for _, empty := range later {
		b.notePiece(int(empty.Event), 0)
	}
	b.Origin = origin
}

// isWholeObject scans only what has arrived since it was last asked.
func (b *Block) isWholeObject() bool {
	return b.Scanner.Feed(b.Raw) == jsonscan.Complete && b.startsObject()
}

func (b *Block) startsObject() bool {
	first := jsonscan.SkipSpace(b.Raw, 0)
	return first < len(b.Raw) && b.Raw[first] == '{'
}

// HasHalves reports surrogate halves in the text, which is then no UTF-8.
func (b *Block) HasHalves() bool { return b.Odd && !utf8.Valid(b.Raw) }
