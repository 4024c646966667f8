package pipeline

import (
	"slices"
	"unsafe"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// shapes is the fast path. Most of a stream is deltas that differ only in
// their text, so a delta's translation is kept, and applied again to any
// payload that agrees with it in every value that the dialect looked at.
type shapes struct {
	text  *byte     // the buffer that the patterns are in
	slots [4]*shape // the latest match first; enough for interleaved calls
	count int
}

type shape struct {
	pattern  jsonscan.Pattern
	batch    event.Batch
	dialect  *dialect.Dialect
	shortcut assembly.Shortcut
	flags    source.Flags // those that the payload itself decides
}

// learn must come before the batch is applied, which reads its text.
func (s *shapes) learn(d *dialect.Dialect, payload jsonscan.Value, batch *event.Batch, flags source.Flags) {
	if !isDelta(batch) {
		return
	}
	if text := unsafe.SliceData(payload.Source()); text != s.text {
		s.text, s.count = text, 0
	}
	s.count = min(s.count+1, len(s.slots))
	if s.slots[s.count-1] == nil {
		s.slots[s.count-1] = &shape{}
	}
	learnt := s.promote(s.count - 1)
	batch.Model.Bytes() // having been read, it must be the same in a repeat
	learnt.pattern.Learn(payload)
	learnt.shortcut.Forget()
	events := learnt.batch.Events[:0]
	events = append(events, batch.Events...)
	for i := range events {
		events[i].Value = learnt.pattern.Bind(events[i].Value)
	}
	learnt.dialect, learnt.batch, learnt.flags = d, *batch, flags&(source.InPlace|source.Multiline)
	learnt.batch.Events = events
	learnt.batch.Sequence, learnt.batch.Time = learnt.pattern.Bind(batch.Sequence), learnt.pattern.Bind(batch.Time)
	learnt.batch.Model = learnt.pattern.Bind(batch.Model)
}

// isDelta reports a batch that only adds text to blocks.
func isDelta(batch *event.Batch) bool {
	return len(batch.Events) > 0 && !batch.Tools.Exists() && !batch.Echo && !slices.ContainsFunc(batch.Events, func(e event.Event) bool {
		addsText := e.Kind == event.Fragment || e.Kind == event.Text || e.Kind == event.Entry || e.Kind == event.PathValue
		return !addsText && e.Kind != event.Role || e.Value.Kind() > jsonscan.String
	})
}

// matchOlder tries the shapes after the latest.
func (s *shapes) matchOlder(at int) (*shape, int) {
	for i := 1; i < s.count; i++ {
		if end := s.slots[i].pattern.Match(at); end > 0 {
			return s.promote(i), end
		}
	}
	return nil, 0
}

func (s *shapes) promote(i int) *shape {
	for ; i > 0; i-- {
		s.slots[i-1], s.slots[i] = s.slots[i], s.slots[i-1]
	}
	return s.slots[0]
}
