package pipeline

import (
	"slices"
	"unsafe"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/paste"
	"github.com/toolreplay/toolreplay/replay/internal/store"
	"github.com/toolreplay/toolreplay/replay/internal/wire"
)

// The fast path is a cache of translations, and this file is its one home.
//
// Most of a stream is deltas that differ only in their text. So a delta's
// batch is kept as a shape, and a payload that matches it is neither parsed
// nor translated. If adding it did nothing but append its text, the next
// match is not routed either: it goes to the same assembly.Spot.
//
// The contract is that the result is the same as without it. That holds because:
//
//  1. A dialect sees a payload only through package watched, which pins every
//     string and number that it looks at. A match differs in none of those.
//  2. A batch holds places in the payload, never values, and the assembler reads
//     them from the match. A batch that points at an object or an array is not kept.
//  3. Recognition also depends on the context. When that changes, all shapes are forgotten.
//  4. Framing is skipped only where the bytes between two events are the same as
//     between the two before, and so mean the same. The reader vouches for those.
//  5. A spot holds for frames with the same labels, and only for as long as every
//     frame since has gone to a spot too. Nothing else can have moved a block.
//
// TestTheFastPathAgreesWithThePlainOne compares the two paths.

// fastPath holds the shapes.
type fastPath struct {
	off    bool
	text   *byte     // the buffer that their models are in
	shapes [4]*shape // the latest match first; enough for interleaved calls
	count  int
	calm   int // numbers the stretch in which all frames have gone to spots
}

type shape struct {
	pattern   jsonscan.Pattern
	batch     event.Batch
	multiline bool

	spot      assembly.Spot
	spotCalm  int        // the spot holds while this is the fastPath's calm
	spotFrame wire.Frame // and for frames that are labelled as this one was
}

// noCalm is no stretch's number.
const noCalm = -1

// disturb ends all spots.
func (f *fastPath) disturb() { f.calm++ }

func (s *shape) hasSpotFor(frame *wire.Frame, calm int) bool {
	known := &s.spotFrame
	return s.spotCalm == calm && frame.Name == known.Name && frame.Flags == known.Flags &&
		frame.Request == known.Request && frame.Prefix == known.Prefix
}

func (f *fastPath) forget() { f.count = 0 }

// learn keeps a payload's translation, if it is worth it and allowed.
func (f *fastPath) learn(p *paste.Payload, b *event.Batch) {
	if f.off || !p.InPlace || p.Nested || !onlyAddsText(b) || !carriesOnlyScalars(b, p.Value) {
		return
	}
	if text := unsafe.SliceData(p.Value.Source()); text != f.text {
		f.text, f.count = text, 0
	}
	f.count = min(f.count+1, len(f.shapes))
	if f.shapes[f.count-1] == nil {
		f.shapes[f.count-1] = &shape{}
	}
	s := f.promote(f.count - 1)
	s.pattern.Learn(p.Value)
	room := s.batch.Events[:0]
	s.batch, s.multiline, s.spotCalm = *b, p.Multiline, noCalm
	s.batch.Events = room
	s.batch.Events = append(s.batch.Events, b.Events...)
}

func onlyAddsText(b *event.Batch) bool {
	doesMore := func(e event.Event) bool { return !e.Kind.IsDelta() && e.Kind != event.Role }
	return len(b.Events) > 0 && !slices.ContainsFunc(b.Events, doesMore)
}

func carriesOnlyScalars(b *event.Batch, payload jsonscan.Value) bool {
	isContainer := func(place jsonscan.Ref) bool { return payload.At(place).Kind().IsContainer() }
	if slices.ContainsFunc([]jsonscan.Ref{b.Sequence, b.Time, b.Model, b.Tools}, isContainer) {
		return false
	}
	return !slices.ContainsFunc(b.Events, func(e event.Event) bool { return isContainer(e.Value) })
}

// matchOlder tries the shapes after the latest on the payload at offset at, and returns that payload's end too.
func (f *fastPath) matchOlder(at int) (*shape, int) {
	for i := 1; i < f.count; i++ {
		if end := f.shapes[i].pattern.Match(at); end > 0 {
			return f.promote(i), end
		}
	}
	return nil, 0
}

func (f *fastPath) promote(i int) *shape {
	for ; i > 0; i-- {
		f.shapes[i-1], f.shapes[i] = f.shapes[i], f.shapes[i-1]
	}
	return f.shapes[0]
}

// TakeRepeats implements paste.Sink.
func (s *sink) TakeRepeats(stretch *paste.Stretch) {
	f, text, between, frame := &s.fastPath, stretch.Text, stretch.Separator, &stretch.Frame
	if f.count == 0 || unsafe.SliceData(text) != f.text {
		return
	}
	defer func() {
		if stretch.Taken > 0 {
			s.phase, s.latestRequest = streaming, frame.Request
			s.documents.run.elided = false
			s.noteAdded(frame)
		}
	}()
	var atSpot *shape // the labels are the same throughout a stretch, so they are compared once
	for !stretch.Multiline && !s.isFull() {
		start := stretch.Pos + between.Length
		if start >= stretch.Limit || jsonscan.CommonPrefix(text, between.Start, stretch.Pos,
			between.Length) < between.Length {
			return
		}
		matched := f.shapes[0]
		end := matched.pattern.Match(start)
		if end == 0 {
			matched, end = f.matchOlder(start)
		}
		if matched == nil {
			return
		}
		frame.Line += int32(between.Lines)
		frame.Span = store.Span{Start: stretch.Base + int32(start), End: stretch.Base + int32(end)}
		payload := matched.pattern.Matched()
		if (matched == atSpot || matched.hasSpotFor(frame, f.calm)) && matched.spot.Fits(payload) {
			atSpot = matched
			s.assembler.AddAt(&matched.spot, frame, &matched.batch, payload)
		} else {
			atSpot = nil
			s.route(matched, frame)
		}
		if s.assembler.Events() >= s.nextProgress {
			s.reportProgress()
		}
		stretch.Taken++
		stretch.LastStart, stretch.Pos, stretch.Multiline = start, end, matched.multiline
	}
}

// route adds a match the long way, and keeps its spot if it has one.
func (s *sink) route(matched *shape, frame *wire.Frame) {
	if s.assembler.AddAndLocate(&matched.spot, frame, &matched.batch, matched.pattern.Matched()) {
		matched.spotCalm, matched.spotFrame = s.fastPath.calm, *frame
	} else {
		s.fastPath.disturb()
	}
}
