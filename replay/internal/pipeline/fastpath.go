package pipeline

import (
	"slices"
	"unsafe"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/paste"
	"github.com/toolreplay/toolreplay/replay/internal/store"
)

// The fast path is a cache of translations, and this file is its one home.
//
// Most of a stream is deltas that differ only in their text. So a delta's
// batch is kept as a shape, and a payload that matches it is neither parsed
// nor translated. It goes to the assembler like any other frame.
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
//
// TestTheFastPathAgreesWithThePlainOne compares the two paths.

// fastPath holds the shapes.
type fastPath struct {
	off    bool
	text   *byte     // the buffer that their models are in
	shapes [4]*shape // the latest match first; enough for interleaved calls
	count  int
}

type shape struct {
	pattern   jsonscan.Pattern
	batch     event.Batch
	multiline bool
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
	events := append(s.batch.Events[:0], b.Events...)
	s.batch, s.multiline = *b, p.Multiline
	s.batch.Events = events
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

// match returns the shape of the payload at offset at, and that payload's end.
func (f *fastPath) match(at int) (*shape, int) {
	for i := range f.count {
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
	text, between, frame := stretch.Text, stretch.Separator, &stretch.Frame
	if unsafe.SliceData(text) != s.fastPath.text {
		return
	}
	for !stretch.Multiline && !s.isFull() {
		start := stretch.Pos + between.Length
		if start >= stretch.Limit || jsonscan.CommonPrefix(text, between.Start, stretch.Pos,
			between.Length) < between.Length {
			return
		}
		matched, end := s.fastPath.match(start)
		if matched == nil {
			return
		}
		frame.Line += int32(between.Lines)
		frame.Span = store.Span{Start: stretch.Base + int32(start), End: stretch.Base + int32(end)}
		s.phase = streaming
		s.add(frame, &matched.batch, matched.pattern.Matched())
		stretch.Taken++
		stretch.LastStart, stretch.Pos, stretch.Multiline = start, end, matched.multiline
	}
}
