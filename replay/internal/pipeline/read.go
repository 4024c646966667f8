package pipeline

import (
	"cmp"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/container"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/paste"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/store"
	"github.com/toolreplay/toolreplay/replay/internal/wire"
)

// reading is one pass over a capture.
type reading struct {
	store  *store.Store
	reader *paste.Reader
	sink   *sink

	isContainer bool
	unread      []container.Unread
}

func read(data []byte, options Options, routing assembly.Routing) (*reading, error) {
	if len(data) > refusal.MaxBytes {
		return nil, refusal.ErrTooLarge
	}
	s := &store.Store{}
	r := &reading{store: s, sink: newSink(s, assembly.New(s, routing), options)}
	r.reader = paste.NewReader(s, r.sink)
	if err := r.readFile(data); err != nil {
		return nil, err
	}
	return r, r.limitReached()
}

func (r *reading) limitReached() error {
	if r.sink.isFull() {
		return refusal.ErrTooManyEvents
	}
	return r.reader.Err()
}

func (r *reading) readFile(data []byte) error {
	data, err := container.Unpack(container.AfterHeaders(data), &r.store.Notes)
	if err != nil {
		return err
	}
	if wire.IsAWS(data) {
		r.reader.ReadAWS(data, 0)
		return nil
	}
	r.store.Text = store.Decode(data)
	recordings, err := container.Open(r.store.Text, &r.store.Notes)
	if err != nil {
		return err
	}
	if recordings == nil {
		r.reader.Read(store.Passage{Text: r.store.Text, Line: 1, Exact: true})
		return nil
	}
	r.isContainer = true
	for recording, err := range recordings {
		if err := cmp.Or(err, r.limitReached()); err != nil {
			return err
		}
		r.readRecording(recording)
	}
	return nil
}

// readRecording reads an exchange's body if it is a stream, and else notes the exchange.
func (r *reading) readRecording(recording container.Recording) {
	eventsBefore, skippedBefore := r.reader.Events(), r.store.SkippedLines
	r.sink.begin(recording.Exchange)
	r.readBody(recording.Body, recording.Streamed)
	if r.reader.Events() > eventsBefore {
		return
	}
	r.store.ForgetSkipsAfter(skippedBefore)
	unread := container.Unread{Exchange: recording.Exchange}
	if recording.Streamed {
		unread.Problem = recording.Problem
	}
	r.unread = append(r.unread, unread)
}

// readBody passes over the pages, scripts and single JSON objects that a recording holds beside the streams.
func (r *reading) readBody(body store.Passage, streamed bool) {
	if wire.IsAWS(body.Text) {
		r.reader.ReadAWS(body.Text, body.Line)
		return
	}
	body.Text = store.Decode(body.Text)
	if !streamed {
		if !startsLikeStream(body.Text) {
			return
		}
		if whole := jsonscan.Parse(body.Text); whole.Kind() == jsonscan.Object {
			r.sink.noteDocument(whole)
			return
		}
	}
	r.reader.Read(body)
}

func startsLikeStream(text []byte) bool {
	start := jsonscan.SkipSpace(text, 0)
	return scan.IsOneOf(scan.At(text, start), "{[") || wire.StartsField(text, start) || wire.CarriesNoData(text, start)
}
