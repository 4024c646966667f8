package view

import (
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// Text is a window on a block's raw text.
type Text struct {
	Runs          []Run
	Before, After Link // to what lies outside the window
}

// Run is a fragment, or the part of one on either side of a marked character.
type Run struct {
	Text   string `json:"t"`
	Event  int    `json:"e"`
	Opens  bool   `json:"o,omitempty"` // the first run of its fragment
	Marked bool   `json:"m,omitempty"`
}

// window is how much of a block's text is drawn.
type window struct{ bytes, pieces int }

var (
	wideWindow   = window{1600, 80}
	narrowWindow = window{400, 24} // for the blocks that the current event does not touch
)

func (s *Session) text(b *assembly.Block, at assembly.Moment, q Query) (text Text) {
	if at.End == 0 {
		return text
	}
	raw, size := b.Raw[:at.End], narrowWindow
	if len(s.Blocks) <= 2 || int(s.Records[q.Event-1].Block) == b.Number {
		size = wideWindow
	}
	marked, centre := s.markedOffset(b, q), at.End
	if q.Focus.Set && q.Focus.Block == b.Number {
		size, centre = wideWindow, max(0, min(q.Focus.Offset, at.End))
	} else if marked >= 0 && marked < at.End && (q.Event >= b.Settled || q.Event == b.EventOf(marked)) {
		centre = marked
	}
	lastPiece := min(at.Pieces-1, max(b.PieceOf(centre)+size.pieces/4, size.pieces-1))
	end := wtf8.Floor(raw, min(int(b.Pieces[lastPiece].End), max(centre+size.bytes/4, size.bytes)))
	lastPiece = b.PieceOf(max(0, end-1))
	start := wtf8.Floor(raw, max(end-size.bytes, b.StartOf(lastPiece+1-size.pieces)))

	for from := start; from < end; {
		i := b.PieceOf(from)
		run, to := Run{Event: int(b.Pieces[i].Event), Opens: from == b.StartOf(i)}, min(end, int(b.Pieces[i].End))
		if from == marked {
			_, size := wtf8.DecodeRune(raw[from:to])
			run.Marked, to = true, from+size
		} else if from < marked && marked < to {
			to = marked
		}
		if run.Text = wtf8.Visible(raw[from:to]); !b.Kind.IsCall() {
			run.Text = readable(raw[from:to])
		}
		text.Runs, from = append(text.Runs, run), to
	}
	link := func(units int, where string, offset int) Link {
		return Link{phrase.Count(units, "character") + " " + where, q.Event, Focus{Set: true, Block: b.Number, Offset: offset}}
	}
	if start > 0 {
		text.Before = link(b.UnitsAt(start), "before", max(0, start-min(size.bytes, end-start)/5))
	}
	if end < at.End {
		text.After = link(at.Length-b.UnitsAt(end), "after", end+(end-start)*2/3)
	}
	return text
}

// markedOffset returns the character to point at, or -1.
func (s *Session) markedOffset(b *assembly.Block, q Query) int {
	if !b.Kind.IsCall() {
		return -1
	}
	marked := -1
	if b.Scanner.Failed() {
		marked = wtf8.Floor(b.Raw, b.Scanner.Pos())
	}
	for i := len(s.Findings) - 1; i >= 0; i-- {
		f := s.Findings[i]
		if f.Position == nil || *f.Call != b.Call || b.Parse == jsonscan.Prefix {
			continue
		}
		if marked = f.Position.Offset; q.Focus.Block == b.Number && q.Focus.Offset == marked && q.Focus.Set {
			break
		}
	}
	return marked
}

// shorten cuts a long title in the middle, since MCP tools differ only at the end.
func shorten(title string) string {
	const head, tail = 5, 14
	if runes := []rune(title); len(runes) > head+1+tail {
		return string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
	}
	return title
}

// readable is Visible for prose: line breaks and tabs do their work.
func readable(text []byte) string {
	return lineBreaks.Replace(wtf8.Visible(text))
}

var lineBreaks = strings.NewReplacer(wtf8.Symbol('\n'), "\n", wtf8.Symbol('\t'), "\t")
